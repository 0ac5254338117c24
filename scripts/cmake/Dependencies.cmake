find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(benchmark 1.7 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(FFTW3 MODULE REQUIRED)

# Optional parts. Each FFTARENA_NO_X says why X is left out, and is empty if it is built.
function(_fftarena_optional part found reason)
  set(FFTARENA_NO_${part} "" PARENT_SCOPE)
  if(NOT found)
    set(FFTARENA_NO_${part} "${reason}" PARENT_SCOPE)
    message(STATUS "fftarena: ${reason}")
  endif()
endfunction()

find_package(OpenCL QUIET)
_fftarena_optional(OPENCL "${OpenCL_FOUND}"
                   "this build has no OpenCL, since its headers and loader were not found")

find_path(CLFFT_INCLUDE_DIR clFFT.h)
find_library(CLFFT_LIBRARY clFFT)
if(CLFFT_INCLUDE_DIR AND CLFFT_LIBRARY)
  set(CLFFT_FOUND TRUE)
endif()
_fftarena_optional(CLFFT "${CLFFT_FOUND}" "this build has no clFFT, since it was not found")

if(NOT FFTARENA_NO_CUDA)
  # Before version 1.3, VkFFT was one file, and had another interface.
  find_path(VKFFT_INCLUDE_DIR vkFFT/vkFFT_Structs/vkFFT_Structs.h PATH_SUFFIXES vkFFT)
  if(VKFFT_INCLUDE_DIR AND TARGET CUDA::nvrtc AND TARGET CUDA::cuda_driver)
    set(VKFFT_FOUND TRUE)
  endif()
  _fftarena_optional(VKFFT "${VKFFT_FOUND}"
    "this build has no VkFFT, since its headers (1.3 or later) or NVRTC were not found")
endif()

# The reports need a Python with their packages, which is not always the first on the PATH.
function(_fftarena_can_report result candidate)
  execute_process(COMMAND ${candidate} -c "import jinja2, matplotlib"
                  RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  if(NOT missing EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(FFTARENA_PYTHON python3 VALIDATOR _fftarena_can_report)
if(NOT FFTARENA_PYTHON)
  message(STATUS "fftarena: no Python with matplotlib and Jinja2 was found; reports need one")
endif()

if(FFTARENA_TESTS STREQUAL "AUTO")
  find_package(Catch2 3 QUIET)
elseif(FFTARENA_TESTS)
  find_package(Catch2 3 REQUIRED)
endif()
if(NOT Catch2_FOUND)
  message(STATUS "fftarena: the C++ unit tests are left out; they need Catch2 3")
endif()
