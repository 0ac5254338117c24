add_library(nufft_common STATIC
  common/fine_grid.cpp
  common/kernel.cpp
  common/peer_library.cpp
  common/pipeline.cpp
  common/type3.cpp)
target_link_libraries(nufft_common PUBLIC fftarena_nufft fftarena_internal ${CMAKE_DL_LIBS})

add_library(nufft_host STATIC cpu/fftw_grid.cpp cpu/host_gridder.cpp)
target_link_libraries(nufft_host PUBLIC nufft_common FFTW3::float FFTW3::double)
# ISO mode would keep each product and sum apart.
target_compile_options(nufft_host PRIVATE -ffp-contract=fast)

fftarena_module(nufft-cpu KIND variants SUITE nufft
  PROVIDES cpu
  SOURCES cpu/cpu.cpp
  LIBRARIES nufft_host)

# The tests compile these for the host too.
set(device_sources
  block-gather/block_gather.cu
  common/device/cufft_grid.cpp
  common/device/sorter.cu
  common/device/steps.cu
  common/device/variants.cpp
  nupts-driven/nupts_driven.cu
  output-driven/output_driven.cu
  paul/paul.cu
  subprob/subprob.cu
  tiled/point_interpolate.cu
  tiled/replicas.cu
  tiled/sweep_interpolate.cu
  tiled/sweep_spread.cu
  tiled/tiled.cpp)
list(TRANSFORM device_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

fftarena_module(nufft-cuda KIND variants SUITE nufft DEVICE cuda NEEDS CUDA
  PROVIDES nupts-driven-direct nupts-driven-horner subprob-direct subprob-horner paul-direct
           paul-horner block-gather-direct block-gather-horner output-driven tiled
  SOURCES cuda_module.cpp ${device_sources}
  LIBRARIES nufft_common fftarena_cuda runtime_cuda)

fftarena_module(nufft-finufft KIND variants SUITE nufft
  PROVIDES finufft
  SOURCES finufft/finufft.cpp
  LIBRARIES nufft_common)

fftarena_module(nufft-cufinufft KIND variants SUITE nufft DEVICE cuda
  PROVIDES cufinufft-m1 cufinufft-m2 cufinufft-m3 cufinufft-m4
  SOURCES cufinufft/cufinufft.cpp
  LIBRARIES nufft_common)

add_subdirectory(tests)
