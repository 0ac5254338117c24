# What variants build against.
add_library(fftarena_nufft INTERFACE)
target_include_directories(fftarena_nufft INTERFACE include)
target_link_libraries(fftarena_nufft INTERFACE fftarena_harness)

add_library(nufft_suite STATIC
  advise/advice.cpp
  advise/command.cpp
  advise/printing.cpp
  arrays.cpp
  data.cpp
  files.cpp
  hard_inputs.cpp
  judge.cpp
  patterns.cpp
  point_file.cpp
  presets.cpp
  python_variant.cpp
  scenario.cpp
  workload.cpp)
target_link_libraries(nufft_suite PUBLIC fftarena_nufft nufft_reference
                      PRIVATE nlohmann_json::nlohmann_json)
fftarena_one_unit(nufft_suite)

fftarena_module(suite-nufft KIND suite SUITE nufft CSV_PHASES setpts
                SOURCES module.cpp LIBRARIES nufft_suite)

add_subdirectory(tests)
