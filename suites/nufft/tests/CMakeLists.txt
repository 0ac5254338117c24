fftarena_unit_tests(nufft_suite SOURCES scenario_test.cpp LIBRARIES nufft_suite)
fftarena_test_plugin(nufft-broken SOURCES broken_variants.cpp LIBRARIES nufft_common)
fftarena_fuzz_suite(nufft fuzz_targets.cpp)
