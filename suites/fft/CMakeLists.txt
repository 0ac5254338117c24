# What variants link against.
add_library(fftarena_fft SHARED
  adapter.cpp capabilities.cpp lengths.cpp notation.cpp problem.cpp syntax.cpp)
target_include_directories(fftarena_fft PUBLIC include)
target_link_libraries(fftarena_fft PUBLIC fftarena_harness PRIVATE fftarena_internal)
install(TARGETS fftarena_fft DESTINATION lib)

add_library(fft_suite STATIC
  advise/advice.cpp
  advise/command.cpp
  advise/padding.cpp
  advise/printing.cpp
  check.cpp
  coverage.cpp
  file_view.cpp
  hard_inputs.cpp
  input_file.cpp
  judge.cpp
  magnitudes.cpp
  presets.cpp
  python_variant.cpp
  side.cpp
  source.cpp
  sweeps/random_layout.cpp
  sweeps/range.cpp
  sweeps/sweep.cpp
  work_model.cpp
  workload.cpp)
target_link_libraries(fft_suite PUBLIC fftarena_fft fft_reference
                      PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(advise/printing.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
fftarena_one_unit(fftarena_fft fft_suite)

fftarena_module(suite-fft KIND suite SUITE fft
  SOURCES module.cpp
  LIBRARIES fft_suite ${CMAKE_DL_LIBS})

add_subdirectory(tests)
