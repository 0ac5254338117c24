# What variants link against.
add_library(fftarena_fft SHARED notation.cpp overlap.cpp problem.cpp syntax.cpp)
target_include_directories(fftarena_fft PUBLIC include)
target_link_libraries(fftarena_fft PUBLIC fftarena_harness PRIVATE fftarena_internal)
install(TARGETS fftarena_fft DESTINATION lib)

add_library(fft_suite STATIC
  arrays.cpp
  check.cpp
  input_file.cpp
  judge.cpp
  presets.cpp
  side.cpp
  source.cpp
  work_model.cpp
  workload.cpp)
target_link_libraries(fft_suite PUBLIC fftarena_fft fft_reference)

fftarena_module(suite-fft KIND suite SUITE fft SOURCES module.cpp LIBRARIES fft_suite)

add_subdirectory(tests)
