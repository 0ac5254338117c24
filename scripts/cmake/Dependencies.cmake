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

find_path(BLST_INCLUDE_DIR blst.h)
find_library(BLST_LIBRARY blst)
if(BLST_INCLUDE_DIR AND BLST_LIBRARY)
  set(BLST_FOUND TRUE)
  add_library(blst::blst INTERFACE IMPORTED)
  target_include_directories(blst::blst INTERFACE ${BLST_INCLUDE_DIR})
  target_link_libraries(blst::blst INTERFACE ${BLST_LIBRARY})
  # Neither the library nor its header tells its version.
  cmake_path(REPLACE_FILENAME BLST_LIBRARY pkgconfig/blst.pc OUTPUT_VARIABLE blst_facts)
  set(blst_version unknown)
  if(EXISTS ${blst_facts})
    file(STRINGS ${blst_facts} blst_version REGEX "^Version: ")
    string(REPLACE "Version: " "" blst_version "${blst_version}")
  endif()
  target_compile_definitions(blst::blst INTERFACE FFTARENA_BLST_VERSION="${blst_version}")
endif()
_fftarena_optional(BLST "${BLST_FOUND}" "this build has no fk20 suite, since blst was not found")

find_path(YAML_INCLUDE_DIR yaml.h)
find_library(YAML_LIBRARY yaml)
if(YAML_INCLUDE_DIR AND YAML_LIBRARY)
  set(YAML_FOUND TRUE)
endif()
_fftarena_optional(YAML "${YAML_FOUND}" "this build reads no YAML, since libyaml was not found")

find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
          PATH_SUFFIXES targets/x86_64-linux/include targets/sbsa-linux/include)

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
if(SKBUILD)
  # The wheel's command names the Python that it is installed for.
  set(FFTARENA_PYTHON "")
else()
  find_program(FFTARENA_PYTHON python3 VALIDATOR _fftarena_can_report)
  if(NOT FFTARENA_PYTHON)
    message(STATUS "fftarena: no Python with matplotlib and Jinja2 was found; reports need one")
  endif()
endif()

if(FFTARENA_TESTS STREQUAL "AUTO")
  find_package(Catch2 3 QUIET)
elseif(FFTARENA_TESTS)
  find_package(Catch2 3 REQUIRED)
endif()
if(NOT Catch2_FOUND)
  message(STATUS "fftarena: the C++ unit tests are left out; they need Catch2 3")
endif()
