add_library(fk20_emulation STATIC EXCLUDE_FROM_ALL emulated_launcher.cpp)
target_link_libraries(fk20_emulation PUBLIC fk20_kernels)
target_compile_options(fk20_emulation PRIVATE -Os)

fftarena_unit_tests(fk20_kernels
  SOURCES arithmetic_test.cpp lanes_test.cpp steps_test.cpp
  LIBRARIES fk20_emulation fftarena_fk20 fk20_reference)
fftarena_test_plugin(fk20-test-variants
  SOURCES test_variants.cpp LIBRARIES fk20_emulation fftarena_fk20)
fftarena_test_plugin(fk20-test-verifiers
  SOURCES test_verifiers.cpp LIBRARIES fk20_reference fftarena_fk20)
