fftarena_unit_tests(fft_variants SOURCES fused_test.cpp peers_test.cpp schedule_test.cpp LIBRARIES fft_common)

fftarena_test_plugin(impostor-fftw SOURCES impostor_fftw.cpp LIBRARIES ${CMAKE_DL_LIBS})
target_link_options(impostor-fftw PRIVATE LINKER:-soname,libfftw3f.so.3)
fftarena_test_plugin(impostor-mkl SOURCES impostor_fftw.cpp LIBRARIES ${CMAKE_DL_LIBS})

fftarena_emulate(fft SOURCES emulated_module.cpp ../variants/library_variants.cpp LIBRARIES fft_common)
target_sources(fft_kernels_emulated PRIVATE emulated_loader.cpp)
set_source_files_properties(emulated_loader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT FFTARENA_NO_CUDA)
  fftarena_unit_tests(fft_compiled SOURCES compiled_test.cpp LIBRARIES fft_kernels_cuda runtime_base)
endif()
