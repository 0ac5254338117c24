option(FFTARENA_FUZZ "Build the program `fuzzer`, with Clang; scripts/fuzz sets the flags" OFF)

# Two programs run the same targets: `fuzzer` under libFuzzer, and `fuzz_tests` briefly.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL
  libfuzzer.cpp mutation.cpp reader_targets.cpp result_targets.cpp suite_targets.cpp target.cpp)
target_link_libraries(fuzz_targets PUBLIC $<TARGET_PROPERTY:fftarena_program,LINK_LIBRARIES>)
target_compile_options(fuzz_targets PRIVATE $<$<CONFIG:Release>:-O1>)
fftarena_one_unit(fuzz_targets)
# They link the program's objects, but for the command line's, so that nothing is compiled twice.
target_link_libraries(fuzz_targets INTERFACE
                      "$<FILTER:$<TARGET_OBJECTS:fftarena_program>,EXCLUDE,/(cli/|unity_cli_)[^/]*$>")
add_custom_target(fuzz_modules)

# Adds a suite's targets. They reach it through its module.
function(fftarena_fuzz_suite suite source)
  cmake_path(ABSOLUTE_PATH source)
  target_sources(fuzz_targets PRIVATE ${source})
  target_link_libraries(fuzz_targets PUBLIC ${ARGN})
  add_dependencies(fuzz_modules suite-${suite})
endfunction()

fftarena_unit_tests(fuzz SOURCES quick_test.cpp LIBRARIES fuzz_targets)
if(TARGET fuzz_tests)
  add_dependencies(fuzz_tests fftarena fuzz_modules)
endif()
if(FFTARENA_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzer fftarena fuzz_modules)
endif()
