# The kernel library. Its targets see no header of the harness or of a suite.

# The program that loads the library may have loaded an older libstdc++ already, as Python does with
# NumPy. So the library has a hidden copy of its own, where the compiler has one to give.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ FFTARENA_HAVE_STATIC_LIBSTDCXX)
function(fftarena_own_libstdcxx name)
  if(FFTARENA_HAVE_STATIC_LIBSTDCXX)
    target_link_options(${name} PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a
                        LINKER:--gc-sections)
  endif()
endfunction()

# A library that exports the C interface and nothing else. fftarena_kernels() adds each suite to it.
function(fftarena_kernel_library name)
  set(runtime ${PROJECT_SOURCE_DIR}/impls/runtime)
  add_library(${name} SHARED ${runtime}/interface.cpp)
  target_link_libraries(${name} PUBLIC runtime_headers PRIVATE runtime_boundary runtime runtime_base)
  target_link_options(${name} PRIVATE
    LINKER:--version-script=${runtime}/exports.map LINKER:--no-undefined LINKER:--as-needed)
  set_property(SOURCE ${runtime}/interface.cpp
               PROPERTY COMPILE_DEFINITIONS FFTARENA_VERSION="${PROJECT_VERSION}")
endfunction()

# A suite's kernels, from its folder kernels/, whose interface.cpp defines the C functions. That file
# sees FFTARENA_HAVE_CUDA if the CUDA sources are in the library. Baselines that share inner parts
# link the static libraries SUITE_kernels and SUITE_kernels_cuda. The latter is not one unit, since a
# baseline would then carry a copy of every kernel.
#
#   fftarena_kernels(SUITE SOURCES files... CUDA_SOURCES files... [LIBRARIES targets...])
function(fftarena_kernels suite)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;CUDA_SOURCES;LIBRARIES")
  target_include_directories(runtime_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
  add_library(${suite}_kernels STATIC ${ARG_SOURCES})
  target_link_libraries(${suite}_kernels PUBLIC runtime ${ARG_LIBRARIES})
  list(TRANSFORM ARG_CUDA_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set_target_properties(${suite}_kernels PROPERTIES
    CUDA_SOURCES "${ARG_CUDA_SOURCES}" C_INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/interface.cpp)
  target_sources(fftarena_kernels PRIVATE interface.cpp)
  if(NOT FFTARENA_NO_CUDA)
    add_library(${suite}_kernels_cuda STATIC ${ARG_CUDA_SOURCES})
    target_link_libraries(${suite}_kernels_cuda PUBLIC ${suite}_kernels runtime_cuda)
    target_link_libraries(fftarena_kernels PRIVATE ${suite}_kernels_cuda)
  endif()
  target_link_libraries(fftarena_kernels PRIVATE ${suite}_kernels)
endfunction()

# Writes the file `name`, which the target includes in a list of cuda::Header: the text of these
# headers, and of the runtime's that a kernel can use under NVRTC.
function(fftarena_nvrtc_headers target name)
  set(runtime ${PROJECT_SOURCE_DIR}/impls/runtime)
  set(names fftarena/runtime/host_device.hpp fftarena/runtime/launch.hpp fftarena/runtime/sizes.hpp)
  set(files ${runtime}/include/fftarena/runtime/host_device.hpp
            ${runtime}/cuda/nvrtc_prelude.hpp ${runtime}/cuda/nvrtc_prelude.hpp)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  foreach(header IN LISTS ARGN)
    list(APPEND names ${folder}/${header})
    list(APPEND files ${CMAKE_CURRENT_SOURCE_DIR}/${header})
  endforeach()
  set(entries "")
  foreach(included file IN ZIP_LISTS names files)
    file(READ ${file} text)
    string(APPEND entries "{\"${included}\", R\"header(${text})header\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name} CONTENT "@entries@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# For a suite's tests/. Compiles its CUDA kernels for the host, as SUITE_kernels_emulated, and adds
# the suite to the library emulated_kernels. It also builds the plug-in SUITE-emulated from the
# SOURCES of the suite's CUDA variants.
function(fftarena_emulate suite)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  get_target_property(sources ${suite}_kernels CUDA_SOURCES)
  get_target_property(interface ${suite}_kernels C_INTERFACE)
  set_source_files_properties(${sources} ${ARG_SOURCES} PROPERTIES LANGUAGE CXX)
  add_library(${suite}_kernels_emulated STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${suite}_kernels_emulated PUBLIC runtime_emulated ${suite}_kernels)
  fftarena_one_unit(${suite}_kernels_emulated)
  target_sources(emulated_kernels PRIVATE ${interface})
  target_link_libraries(emulated_kernels PRIVATE ${suite}_kernels_emulated)

  fftarena_test_plugin(${suite}-emulated SOURCES ${ARG_SOURCES}
                       LIBRARIES ${suite}_kernels_emulated ${ARG_LIBRARIES} adapter emulated_kernels)
  target_include_directories(${suite}-emulated PRIVATE ${PROJECT_SOURCE_DIR}/harness/cuda/include)
  # Each such plug-in has an emulated device of its own.
  target_link_options(${suite}-emulated PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/impls/runtime/exports.map)
endfunction()
