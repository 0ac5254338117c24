# What find_package(fftarena) loads, from lib/cmake/fftarena of an installation.
#
#   fftarena::fftarena      the headers and libraries for a variant of any suite
#   fftarena::kernels       the kernel library, with its C headers
#   fftarena::program       the program, for add_test and custom commands
#   fftarena_add_plugin(NAME SOURCES... [CUDA] [OPENCL])     builds NAME.so; a .cu file implies CUDA

get_filename_component(_fftarena_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET fftarena::fftarena)
  add_library(fftarena::fftarena INTERFACE IMPORTED)
  target_include_directories(fftarena::fftarena INTERFACE "${_fftarena_prefix}/include")
  target_compile_features(fftarena::fftarena INTERFACE cxx_std_20)
  target_link_libraries(fftarena::fftarena INTERFACE
    "${_fftarena_prefix}/lib/libfftarena_fft.so" "${_fftarena_prefix}/lib/libfftarena_harness.so")

  add_library(fftarena::kernels SHARED IMPORTED)
  set_target_properties(fftarena::kernels PROPERTIES
                        IMPORTED_LOCATION "${_fftarena_prefix}/lib/libfftarena_kernels.so"
                        INTERFACE_INCLUDE_DIRECTORIES "${_fftarena_prefix}/include")

  add_executable(fftarena::program IMPORTED)
  set_target_properties(fftarena::program PROPERTIES
                        IMPORTED_LOCATION "${_fftarena_prefix}/bin/fftarena")
endif()
unset(_fftarena_prefix)

if(CMAKE_VERSION VERSION_LESS 3.25.2)
  # Debian 12's CMake does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

function(fftarena_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "CUDA;OPENCL" "" "")
  add_library(${name} MODULE ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE fftarena::fftarena)
  set_target_properties(${name} PROPERTIES PREFIX "" CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
  # With no build type, CMake would not optimise what is about to be timed.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O3>)
  if(ARG_CUDA OR ARG_UNPARSED_ARGUMENTS MATCHES "\\.cu(;|$)")
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(${name} PRIVATE CUDA::cudart_static)
  endif()
  if(ARG_OPENCL)
    find_package(OpenCL REQUIRED)
    target_link_libraries(${name} PRIVATE OpenCL::OpenCL)
    target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  endif()
endfunction()
