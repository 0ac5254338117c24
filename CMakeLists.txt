cmake_minimum_required(VERSION 3.25)
project(fftarena VERSION 0.1.0 LANGUAGES CXX)

set(FFTARENA_CUDA AUTO CACHE STRING "Build the CUDA modules: ON, OFF, or AUTO (if nvcc is found)")
set(FFTARENA_TESTS AUTO CACHE STRING "Set up the tests: ON, OFF, or AUTO (if Catch2 3 is found)")
option(FFTARENA_WERROR "Treat the C++ compiler's warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/cmake)
include(Toolchain)
include(Dependencies)
include(Targets)

add_subdirectory(harness)
add_subdirectory(reports)
foreach(suite fft nufft fk20 lattice)
  add_subdirectory(reference/${suite})
  add_subdirectory(suites/${suite})
  add_subdirectory(impls/${suite})
endforeach()
