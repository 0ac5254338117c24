fftarena_unit_tests(nufft_suite SOURCES advice_test.cpp scenario_test.cpp LIBRARIES nufft_suite)
fftarena_test_plugin(nufft-broken SOURCES broken_variants.cpp LIBRARIES fftarena_nufft nufft_kernels)
fftarena_fuzz_suite(nufft fuzz_targets.cpp)
