add_library(fft_decomposition STATIC
  common/reorder.cpp
  common/strides.cpp
  decomposed/pass.cpp
  decomposed/planner.cpp
  decomposed/schedule.cpp)
target_link_libraries(fft_decomposition PUBLIC fftarena_fft fftarena_internal)

fftarena_module(fft-cpu KIND variants SUITE fft
  PROVIDES fftw decomposed-cpu
  SOURCES cpu_module.cpp common/fftw_plan.cpp fftw/fftw.cpp decomposed-cpu/decomposed_cpu.cpp
  LIBRARIES fft_decomposition FFTW3::float FFTW3::double)

fftarena_module(fft-cuda KIND variants SUITE fft CUDA
  PROVIDES cufft decomposed-baseline decomposed
  SOURCES cuda_module.cpp common/cufft_plan.cpp common/reorder_kernel.cu cufft/cufft.cpp
          decomposed-baseline/decomposed_baseline.cpp decomposed/decomposed.cpp
          decomposed/fetch_rows.cu decomposed/link.cpp
  LIBRARIES fft_decomposition fftarena_cuda CUDA::cufft)

fftarena_unit_tests(fft_decomposition SOURCES tests/schedule_test.cpp LIBRARIES fft_decomposition)

if(NOT FFTARENA_NO_CUDA)
  add_executable(bare_loop benchmarks/bare_loop.cpp)
  target_link_libraries(bare_loop PRIVATE CUDA::cudart_static CUDA::cufft)
  fftarena_only_for_tests(bare_loop bin)
endif()
