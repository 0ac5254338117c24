fftarena_unit_tests(fft_suite
  SOURCES advice_test.cpp problem_test.cpp sweep_test.cpp
  LIBRARIES fft_suite)
fftarena_test_plugin(fft-broken SOURCES broken_variants.cpp LIBRARIES fft_linked_fftw)
fftarena_test_plugin(fft-quirky SOURCES quirky_variants.cpp LIBRARIES fft_linked_fftw)
fftarena_test_plugin(fft-simple SOURCES simple_variants.cpp LIBRARIES fft_linked_fftw)
fftarena_test_plugin(fft-queuing SOURCES queuing_variants.cpp LIBRARIES fftarena_fft)
if(NOT FFTARENA_NO_CUDA)
  fftarena_test_plugin(fft-broken-cuda
    SOURCES broken_cuda_variants.cpp
    LIBRARIES fftarena_fft fftarena_cuda)
endif()
fftarena_fuzz_suite(fft fuzz_targets.cpp)
