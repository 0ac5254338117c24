fftarena_unit_tests(fk20_kernels
  SOURCES arithmetic_test.cpp lanes_test.cpp steps_test.cpp
  LIBRARIES fk20_kernels fftarena_fk20 fk20_reference)
fftarena_test_plugin(fk20-test-variants
  SOURCES test_variants.cpp LIBRARIES fk20_kernels fftarena_fk20)
fftarena_test_plugin(fk20-test-verifiers
  SOURCES test_verifiers.cpp LIBRARIES fk20_reference fftarena_fk20)
