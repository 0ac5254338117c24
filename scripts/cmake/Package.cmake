# What an installation has besides the program and its modules, and CPack's archive of it.

file(GLOB public_headers LIST_DIRECTORIES true
     ${PROJECT_SOURCE_DIR}/harness/include ${PROJECT_SOURCE_DIR}/harness/*/include
     ${PROJECT_SOURCE_DIR}/suites/*/include)
install(DIRECTORY ${public_headers} DESTINATION .)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(fftarenaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/fftarenaConfig.cmake
              ${PROJECT_BINARY_DIR}/fftarenaConfigVersion.cmake DESTINATION lib/cmake/fftarena)

install(PROGRAMS scripts/slurm-job.sh DESTINATION share/fftarena)
install(DIRECTORY docs/examples DESTINATION share/fftarena)

if(FFTARENA_INSTALL_DEPENDENCIES)
  install(CODE "set(BUILD [[${PROJECT_BINARY_DIR}]])\nset(STRIP [[${CMAKE_STRIP}]])")
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/InstallLibraries.cmake)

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
  endforeach()

  # The peers that pip has put beside the build, without their static libraries and headers.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/peers DESTINATION . OPTIONAL COMPONENT peers
          REGEX "/peers/(include|lib64)$|__pycache__" EXCLUDE)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME fftarena-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
