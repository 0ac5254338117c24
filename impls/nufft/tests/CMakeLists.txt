fftarena_unit_tests(nufft_kernels SOURCES footprints_test.cpp kernels_test.cpp LIBRARIES nufft_kernels fftarena_harness)
fftarena_test_plugin(impostor-finufft SOURCES impostor_finufft.cpp)
fftarena_emulate(nufft SOURCES emulated_module.cpp ${cuda_variants} LIBRARIES nufft_adapter)
