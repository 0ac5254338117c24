# What an installation has besides the program and its modules, and CPack's archive of it.

file(GLOB public_headers LIST_DIRECTORIES true
     ${PROJECT_SOURCE_DIR}/harness/include ${PROJECT_SOURCE_DIR}/harness/*/include
     ${PROJECT_SOURCE_DIR}/suites/*/include ${PROJECT_SOURCE_DIR}/impls/runtime/include
     ${PROJECT_SOURCE_DIR}/impls/*/kernels/include)
install(DIRECTORY ${public_headers} DESTINATION .)

# The build tree has the headers and the package too, so a plug-in builds against it as it is.
foreach(folder IN LISTS public_headers)
  file(GLOB_RECURSE headers RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/*)
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH parent)
    # A folder that an earlier build linked whole would lead back into the source.
    if(IS_SYMLINK ${PROJECT_BINARY_DIR}/include/${parent})
      file(REMOVE ${PROJECT_BINARY_DIR}/include/${parent})
    endif()
    fftarena_link(${folder}/${header} include/${header})
  endforeach()
endforeach()

# The Python package is put together from each part's folder python/. A wheel's package is the whole
# installation.
set(python_package lib/python/fftarena)
if(SKBUILD)
  set(python_package .)
endif()
file(GLOB python_parts LIST_DIRECTORIES true ${PROJECT_SOURCE_DIR}/harness/python/fftarena
     ${PROJECT_SOURCE_DIR}/suites/*/python/fftarena ${PROJECT_SOURCE_DIR}/impls/*/python/fftarena)
foreach(folder IN LISTS python_parts)
  install(DIRECTORY ${folder}/ DESTINATION ${python_package} PATTERN __pycache__ EXCLUDE)
  file(GLOB_RECURSE files RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/*.py ${folder}/py.typed)
  foreach(file IN LISTS files)
    fftarena_link(${folder}/${file} lib/python/fftarena/${file})
  endforeach()
endforeach()

set(package ${PROJECT_BINARY_DIR}/lib/cmake/fftarena)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/fftarenaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(${CMAKE_CURRENT_LIST_DIR}/fftarenaConfig.cmake ${package} COPYONLY)
install(DIRECTORY ${package} DESTINATION lib/cmake)
configure_file(${CMAKE_CURRENT_LIST_DIR}/fftarena-kernels.pc.in lib/pkgconfig/fftarena-kernels.pc @ONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/pkgconfig DESTINATION lib)

install(PROGRAMS scripts/slurm-job.sh DESTINATION share/fftarena)
install(DIRECTORY docs/examples DESTINATION share/fftarena)

# Installs the licences of the packages that some files belong to.
find_program(FFTARENA_LICENCE_PYTHON NAMES ${FFTARENA_PYTHON} ${Python_EXECUTABLE} python3)
function(_fftarena_install_licences component)
  install(CODE "set(PYTHON [[${FFTARENA_LICENCE_PYTHON}]])\nset(FILES [[${ARGN}]])
                include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/InstallLicences.cmake]])"
          COMPONENT ${component})
endfunction()

function(_fftarena_header_of target header list)
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  find_file(file ${header} HINTS ${folders} NO_CACHE REQUIRED)
  set(${list} ${${list}} ${file} PARENT_SCOPE)
endfunction()

# What is compiled into our own binaries, each by one of its files.
set(contained "")
_fftarena_header_of(CLI11::CLI11 CLI/CLI.hpp contained)
_fftarena_header_of(fmt::fmt fmt/format.h contained)
_fftarena_header_of(nlohmann_json::nlohmann_json nlohmann/json.hpp contained)
if(NVTX_INCLUDE_DIR)
  list(APPEND contained ${NVTX_INCLUDE_DIR}/nvtx3/nvToolsExt.h)
endif()
if(NOT FFTARENA_NO_OPENCL)
  _fftarena_header_of(OpenCL::OpenCL CL/cl.h contained)
endif()
if(NOT FFTARENA_NO_BLST)
  list(APPEND contained ${BLST_LIBRARY})
endif()
if(NOT FFTARENA_NO_CUDA)
  get_target_property(runtime CUDA::cudart_static IMPORTED_LOCATION)
  find_file(cub cub/cub.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl NO_CACHE REQUIRED)
  list(APPEND contained ${runtime} ${cub})
  if(NOT FFTARENA_NO_VKFFT)
    list(APPEND contained ${VKFFT_INCLUDE_DIR}/vkFFT.h)
  endif()
endif()

if(FFTARENA_INSTALL_DEPENDENCIES)
  install(CODE "set(BUILD [[${PROJECT_BINARY_DIR}]])\nset(STRIP [[${CMAKE_STRIP}]])
                set(IS_WHEEL [[${SKBUILD}]])")
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/InstallLibraries.cmake)
endif()

if(FFTARENA_INSTALL_DEPENDENCIES AND NOT SKBUILD)
  # With these two, which are plain Python, any Python can write a report's tables.
  execute_process(
    COMMAND ${FFTARENA_PYTHON} -c
            "import jinja2, markupsafe; print(*jinja2.__path__, *markupsafe.__path__, sep=';')"
    OUTPUT_VARIABLE packages OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  foreach(package IN LISTS packages)
    cmake_path(GET package PARENT_PATH site)
    file(GLOB facts LIST_DIRECTORIES true ${site}/[Jj]inja2-*-info ${site}/[Mm]arkup[Ss]afe-*-info)
    install(DIRECTORY ${package} ${facts} DESTINATION share/fftarena/reports/fallback
            REGEX "__pycache__|\\.so$|direct_url" EXCLUDE)
    list(APPEND contained ${package}/__init__.py)
  endforeach()

  # The peers that pip has put beside the build, without their static libraries and headers.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/peers DESTINATION . OPTIONAL COMPONENT peers
          REGEX "/peers/(include|lib64)$|__pycache__" EXCLUDE)
  file(GLOB peers CONFIGURE_DEPENDS ${PROJECT_BINARY_DIR}/peers/*.dist-info/METADATA)
  _fftarena_install_licences(peers ${peers})
endif()
_fftarena_install_licences(Unspecified ${contained})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME fftarena-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
