add_library(fft_common STATIC
  common/fftw_interface.cpp
  common/fftw_variant.cpp
  common/reorder.cpp
  common/strides.cpp
  decomposed/pass.cpp
  decomposed/planner.cpp
  decomposed/schedule.cpp
  decomposed/transfer.cpp
  decomposed/widened.cpp
  fused/pass.cpp
  fused/planner.cpp
  fused/tables.cpp
  vkfft/arrangement.cpp)
target_include_directories(fft_common SYSTEM PUBLIC ${FFTW3_INCLUDE_DIR})
target_link_libraries(fft_common PUBLIC fftarena_fft fftarena_internal)
fftarena_one_unit(fft_common)
set_source_files_properties(common/reorder.cpp decomposed/widened.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)

add_library(fft_linked_fftw STATIC common/linked_fftw.cpp)
target_link_libraries(fft_linked_fftw PUBLIC fft_common FFTW3::float FFTW3::double)

fftarena_module(fft-cpu KIND variants SUITE fft
  PROVIDES fftw decomposed-cpu
  SOURCES cpu_module.cpp fftw/fftw.cpp decomposed-cpu/decomposed_cpu.cpp
  LIBRARIES fft_linked_fftw)

fftarena_module(fft-fftw-library KIND variants SUITE fft
  OPTION fftw-library
  HELP "A library with FFTW's interface, as a variant. Join several files with ':'"
  SOURCES fftw-library/fftw_library.cpp
  LIBRARIES fft_common ${CMAKE_DL_LIBS})

# The tests compile these for the host too.
set(fused_sources fused/choice.cpp fused/fused.cpp fused/kernel.cu fused/program.cpp)
list(TRANSFORM fused_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

fftarena_module(fft-cuda KIND variants SUITE fft DEVICE cuda NEEDS CUDA
  PROVIDES cufft decomposed-baseline decomposed fused
  SOURCES cuda_module.cpp common/cufft_plan.cpp common/reorder_kernel.cu cufft/cufft.cpp
          decomposed-baseline/decomposed_baseline.cpp decomposed/decomposed.cpp
          decomposed/fetch_rows.cu decomposed/link.cpp ${fused_sources}
  LIBRARIES fft_common fftarena_cuda runtime_cuda)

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

add_subdirectory(tests)

fftarena_test_plugin(fft-planted-host SOURCES benchmarks/planted_host.cpp
                     LIBRARIES fft_linked_fftw ${CMAKE_DL_LIBS})
if(NOT FFTARENA_NO_CUDA)
  add_executable(bare_loop benchmarks/bare_loop.cpp)
  target_link_libraries(bare_loop PRIVATE CUDA::cudart_static CUDA::cufft)
  fftarena_only_for_tests(bare_loop bin)
  fftarena_test_plugin(fft-planted SOURCES benchmarks/planted.cu
                       LIBRARIES fftarena_fft fftarena_cuda runtime_cuda ${CMAKE_DL_LIBS})
endif()
