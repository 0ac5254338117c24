fftarena_unit_tests(nufft_kernels SOURCES footprints_test.cpp kernels_test.cpp LIBRARIES nufft_kernels fftarena_harness)
fftarena_test_plugin(impostor-finufft SOURCES impostor_finufft.cpp)
fftarena_emulate(nufft SOURCES emulated_module.cpp ${cuda_variants} LIBRARIES nufft_adapter)
target_link_libraries(nufft_kernels_emulated PRIVATE fft_kernels_emulated)
# The plug-in links the steps that the baselines share, and should not get our FFT with them.
set_source_files_properties(../kernels/tiled/backend.cpp ../kernels/tiled/tiled.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
