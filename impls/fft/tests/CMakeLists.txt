fftarena_unit_tests(fft_variants SOURCES fused_test.cpp peers_test.cpp schedule_test.cpp LIBRARIES fft_common)

fftarena_test_plugin(impostor-fftw SOURCES impostor_fftw.cpp LIBRARIES ${CMAKE_DL_LIBS})
target_link_options(impostor-fftw PRIVATE LINKER:-soname,libfftw3f.so.3)
fftarena_test_plugin(impostor-mkl SOURCES impostor_fftw.cpp LIBRARIES ${CMAKE_DL_LIBS})

fftarena_emulate(fft SOURCES emulated_module.cpp ../variants/library_variants.cpp LIBRARIES fft_common)
