include(Kernels)

add_library(runtime_headers INTERFACE)
target_include_directories(runtime_headers INTERFACE include)

# Compiled into the kernel library and into the harness's library, from which modules have it.
add_library(runtime_base OBJECT clock.cpp layout.cpp shared_library.cpp sizes.cpp)
target_link_libraries(runtime_base PRIVATE runtime_headers fftarena_internal ${CMAKE_DL_LIBS})
if(NVTX_INCLUDE_DIR)
  target_include_directories(runtime_base SYSTEM PRIVATE ${NVTX_INCLUDE_DIR})
  target_compile_definitions(runtime_base PRIVATE FFTARENA_HAVE_NVTX)
endif()

add_library(runtime STATIC context.cpp host_context.cpp)
target_link_libraries(runtime PUBLIC runtime_headers fftarena_internal)

add_library(runtime_boundary OBJECT boundary.cpp)
target_link_libraries(runtime_boundary PRIVATE runtime)
fftarena_one_unit(runtime_base runtime)

fftarena_kernel_library(fftarena_kernels)
fftarena_own_libstdcxx(fftarena_kernels)
install(TARGETS fftarena_kernels DESTINATION lib)

if(NOT FFTARENA_NO_CUDA)
  # It stands in for CUDA::cufft and CUDA::nvrtc too.
  add_library(runtime_cuda STATIC
    cuda/compatibility.cpp cuda/compile.cpp cuda/compiled_kernel.cpp cuda/cuda_context.cpp
    cuda/cufft_calls.cpp cuda/nvidia_library.cpp cuda/nvrtc_calls.cpp)
  target_link_libraries(runtime_cuda PUBLIC runtime CUDA::cudart_static)
  target_link_options(runtime_cuda INTERFACE LINKER:--exclude-libs,libruntime_cuda.a)
  target_link_libraries(fftarena_kernels PRIVATE runtime_cuda)
  target_compile_definitions(fftarena_kernels PRIVATE FFTARENA_HAVE_CUDA)
endif()

add_subdirectory(tests)
