cmake_minimum_required(VERSION 3.25)
project(kernel_examples LANGUAGES C)
set(CMAKE_C_STANDARD 99)

find_package(fftarena REQUIRED)

foreach(name nufft fk20 lattice)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE fftarena::kernels m)
endforeach()

# This one allocates device memory itself, and so needs CUDA's runtime.
find_package(CUDAToolkit)
if(CUDAToolkit_FOUND)
  add_executable(fft fft.c)
  target_link_libraries(fft PRIVATE fftarena::kernels CUDA::cudart_static m)
endif()
