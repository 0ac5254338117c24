# What the project's own code needs: headers by their path from the root, fmt and OpenMP.
add_library(fftarena_internal INTERFACE)
target_include_directories(fftarena_internal INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(fftarena_internal INTERFACE fmt::fmt OpenMP::OpenMP_CXX)

# Tests and benchmarks are built only through this target, which keeps the first build short.
add_custom_target(tests)

# Puts a source in the build tree by a link. One that is right stays, since a run may be using it.
function(fftarena_link source place)
  set(link ${PROJECT_BINARY_DIR}/${place})
  if(IS_SYMLINK ${link})
    file(READ_SYMLINK ${link} present)
  endif()
  if(NOT "${present}" STREQUAL source)
    cmake_path(GET link PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${source} ${link} SYMBOLIC)
  endif()
endfunction()

# Compiles a target's files as one unit, which reads the standard headers and fmt once. That takes a
# third of the time. It is not for a host kernel, where it would change what is inlined.
function(fftarena_one_unit)
  foreach(name IN LISTS ARGN)
    if(TARGET ${name})
      set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
      # A kernel takes long to compile, so each keeps a unit of its own.
      get_target_property(kernels ${name} SOURCES)
      list(FILTER kernels INCLUDE REGEX "\\.cu$")
      set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

function(_fftarena_module_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" "SOURCES;LIBRARIES")
  add_library(${name} MODULE ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE fftarena_internal ${ARG_LIBRARIES})
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  set_target_properties(${name} PROPERTIES
                        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  list(LENGTH ARG_SOURCES count)
  if(count GREATER 1)
    fftarena_one_unit(${name})
  endif()
endfunction()

# A loadable module, and the manifest that names its contents even where it is not built or cannot
# load. It is left out if FFTARENA_NO_X gives a reason for any X that it NEEDS. With OPTION, the
# command line gets --NAME, whose arguments go to the module's loader. A suite's CSV_PHASES get a
# column each in every CSV export.
#
#   fftarena_module(NAME KIND suite|device|variants [SUITE name] [PROVIDES names...] [DEVICE name]
#                   [NEEDS X...] [OPTION name HELP text [FINDS names...]] [CSV_PHASES names...]
#                   (SOURCES files... LIBRARIES targets... | PYTHON file))
function(fftarena_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "KIND;SUITE;DEVICE;OPTION;HELP;PYTHON"
                        "PROVIDES;FINDS;NEEDS;CSV_PHASES;SOURCES;LIBRARIES")
  set(left_out "")
  foreach(need IN LISTS ARG_NEEDS)
    if(NOT left_out)
      set(left_out "${FFTARENA_NO_${need}}")
    endif()
  endforeach()
  foreach(names IN ITEMS PROVIDES FINDS CSV_PHASES)
    list(TRANSFORM ARG_${names} REPLACE "(.+)" "\"\\1\"")
    list(JOIN ARG_${names} ", " ARG_${names})
  endforeach()
  set(extension .so)
  if(ARG_PYTHON)
    set(extension .py)
  endif()
  set(manifest ${PROJECT_BINARY_DIR}/lib/fftarena/${name}.json)
  file(CONFIGURE OUTPUT ${manifest} CONTENT [[
{"kind": "${ARG_KIND}", "suite": "${ARG_SUITE}", "provides": [${ARG_PROVIDES}],
 "device": "${ARG_DEVICE}", "option": "${ARG_OPTION}", "help": "${ARG_HELP}",
 "finds": [${ARG_FINDS}],
 "csv_phases": [${ARG_CSV_PHASES}], "left_out": "${left_out}", "extension": "${extension}"}
]])
  install(FILES ${manifest} DESTINATION lib/fftarena)
  if(ARG_PYTHON)
    fftarena_link(${CMAKE_CURRENT_SOURCE_DIR}/${ARG_PYTHON} lib/fftarena/${name}.py)
    install(FILES ${ARG_PYTHON} DESTINATION lib/fftarena RENAME ${name}.py)
  elseif(NOT left_out)
    _fftarena_module_library(${name} lib/fftarena SOURCES ${ARG_SOURCES} LIBRARIES ${ARG_LIBRARIES})
    install(TARGETS ${name} DESTINATION lib/fftarena)
  endif()
endfunction()

function(fftarena_only_for_tests name folder)
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(tests ${name})
  install(TARGETS ${name} DESTINATION ${folder} COMPONENT tests EXCLUDE_FROM_ALL)
endfunction()

# A plug-in that the tests load.
function(fftarena_test_plugin name)
  _fftarena_module_library(${name} lib/fftarena/tests ${ARGN})
  fftarena_only_for_tests(${name} lib/fftarena/tests)
endfunction()

# A Catch2 program, which scripts/test finds by the _tests in its name. None needs a GPU, so a bundle
# has none.
function(fftarena_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  if(Catch2_FOUND)
    add_executable(${name}_tests EXCLUDE_FROM_ALL ${ARG_SOURCES})
    target_link_libraries(${name}_tests PRIVATE
                          fftarena_internal Catch2::Catch2WithMain ${ARG_LIBRARIES})
    # They take far longer to compile than to run.
    target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
    add_dependencies(tests ${name}_tests)
    fftarena_one_unit(${name}_tests)
  endif()
endfunction()
