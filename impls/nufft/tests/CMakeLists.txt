fftarena_unit_tests(nufft_common SOURCES common_test.cpp LIBRARIES nufft_common)
fftarena_test_plugin(impostor-finufft SOURCES impostor_finufft.cpp)

fftarena_emulated_plugin(nufft-emulated
  SOURCES emulated_module.cpp ${device_sources}
  LIBRARIES nufft_common)
