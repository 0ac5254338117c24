# What variants build against.
add_library(fftarena_fk20 INTERFACE)
target_include_directories(fftarena_fk20 INTERFACE include)
target_link_libraries(fftarena_fk20 INTERFACE fftarena_harness)

if(NOT FFTARENA_NO_BLST)
  add_library(fk20_suite STATIC
    base_workload.cpp
    blob_file.cpp
    flaws.cpp
    instance.cpp
    judge.cpp
    presets.cpp
    python_variant.cpp
    scenario.cpp
    setup.cpp
    setup_file.cpp
    text_file.cpp
    true_batch.cpp
    vector_check.cpp
    vector_file.cpp
    verifying_workload.cpp
    walk.cpp
    workload.cpp
    yaml_file.cpp)
  target_link_libraries(fk20_suite PUBLIC fftarena_fk20 fk20_reference
                        PRIVATE nlohmann_json::nlohmann_json)
  if(NOT FFTARENA_NO_YAML)
    target_compile_definitions(fk20_suite PRIVATE FFTARENA_HAVE_YAML)
    target_include_directories(fk20_suite SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
    target_link_libraries(fk20_suite PRIVATE ${YAML_LIBRARY})
  endif()
  # Its arithmetic is blst's, so optimising it further would only make it larger.
  target_compile_options(fk20_suite PRIVATE $<$<CONFIG:Release>:-Os>)
  fftarena_one_unit(fk20_suite)
  fftarena_fuzz_suite(fk20 tests/fuzz_targets.cpp fk20_suite)
endif()

fftarena_module(suite-fk20 KIND suite SUITE fk20 NEEDS BLST SOURCES module.cpp LIBRARIES fk20_suite)
