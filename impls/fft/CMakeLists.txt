add_subdirectory(kernels)
add_subdirectory(variants)
add_subdirectory(tests)

fftarena_test_plugin(fft-planted-host SOURCES benchmarks/planted_host.cpp
                     LIBRARIES fft_linked_fftw ${CMAKE_DL_LIBS})
if(NOT FFTARENA_NO_CUDA)
  add_executable(bare_loop benchmarks/bare_loop.cpp)
  target_link_libraries(bare_loop PRIVATE CUDA::cudart_static CUDA::cufft)
  fftarena_only_for_tests(bare_loop bin)
  # It needs no GPU, so a bundle has none.
  add_executable(compile_check EXCLUDE_FROM_ALL benchmarks/compile_check.cpp)
  target_link_libraries(compile_check PRIVATE fft_kernels_cuda runtime_base)
  add_dependencies(tests compile_check)
  fftarena_test_plugin(fft-planted SOURCES benchmarks/planted.cu
                       LIBRARIES fftarena_fft fftarena_cuda runtime_cuda ${CMAKE_DL_LIBS})
endif()
