add_library(fft_common STATIC
  fftw/fftw_interface.cpp fftw/fftw_variant.cpp library_plan.cpp vkfft/arrangement.cpp)
target_include_directories(fft_common SYSTEM PUBLIC ${FFTW3_INCLUDE_DIR})
target_link_libraries(fft_common PUBLIC fftarena_fft fft_kernels)

add_library(fft_linked_fftw STATIC fftw/linked_fftw.cpp)
target_link_libraries(fft_linked_fftw PUBLIC fft_common FFTW3::float FFTW3::double)

fftarena_module(fft-cpu KIND variants SUITE fft
  PROVIDES fftw decomposed-cpu
  SOURCES cpu_module.cpp fftw/fftw.cpp decomposed_cpu.cpp
  LIBRARIES fft_linked_fftw adapter fftarena_kernels)

fftarena_module(fft-fftw-library KIND variants SUITE fft
  OPTION fftw-library
  HELP "A library with FFTW's interface, as a variant. Join several files with ':'"
  FINDS mkl
  SOURCES fftw/fftw_library.cpp
  LIBRARIES fft_common)

fftarena_module(fft-python KIND variants SUITE fft
  PROVIDES numpy scipy ducc0 torch jax torch-cuda cupy jax-cuda
  PYTHON python_peers.py)

fftarena_module(fft-cuda KIND variants SUITE fft DEVICE cuda NEEDS CUDA
  PROVIDES cufft decomposed-baseline decomposed fused
  SOURCES cuda_module.cpp cufft.cpp decomposed_baseline.cpp library_variants.cpp
  LIBRARIES fft_common fft_kernels_cuda fftarena_cuda adapter fftarena_kernels)

fftarena_module(fft-vkfft KIND variants SUITE fft DEVICE cuda NEEDS CUDA VKFFT
  PROVIDES vkfft
  SOURCES vkfft/vkfft.cpp
  LIBRARIES fft_common fftarena_cuda runtime_cuda CUDA::cuda_driver)
if(TARGET fft-vkfft)
  target_include_directories(fft-vkfft SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
  target_compile_definitions(fft-vkfft PRIVATE VKFFT_BACKEND=1)
  # Its host code writes kernels for NVRTC, where a plan's time goes, and is slow to optimise further.
  target_compile_options(fft-vkfft PRIVATE $<$<CONFIG:Release>:-O1>)
  # GCC gives this warning for VkFFT's own code, although that is in system headers.
  target_compile_options(fft-vkfft PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

fftarena_module(fft-clfft KIND variants SUITE fft DEVICE opencl NEEDS OPENCL CLFFT
  PROVIDES clfft
  SOURCES clfft/baked_plan.cpp clfft/clfft.cpp
  LIBRARIES fft_common fftarena_opencl ${CLFFT_LIBRARY})
if(TARGET fft-clfft)
  target_include_directories(fft-clfft SYSTEM PRIVATE ${CLFFT_INCLUDE_DIR})
endif()
