add_subdirectory(kernels)

add_library(nufft_adapter STATIC variants/library_variant.cpp)
target_link_libraries(nufft_adapter PUBLIC fftarena_nufft adapter)

fftarena_module(nufft-cpu KIND variants SUITE nufft
  PROVIDES cpu
  SOURCES variants/cpu.cpp
  LIBRARIES nufft_adapter fftarena_kernels)

# The tests compile these for the host too.
set(cuda_variants
  baselines/baselines.cpp baselines/block_gather.cu baselines/nupts_driven.cu
  baselines/output_driven.cu baselines/paul.cu baselines/subprob.cu tiled.cpp)
list(TRANSFORM cuda_variants PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/variants/)

fftarena_module(nufft-cuda KIND variants SUITE nufft DEVICE cuda NEEDS CUDA
  PROVIDES nupts-driven-direct nupts-driven-horner subprob-direct subprob-horner paul-direct
           paul-horner block-gather-direct block-gather-horner output-driven tiled
  SOURCES variants/cuda_module.cpp ${cuda_variants}
  LIBRARIES nufft_adapter nufft_kernels_cuda fftarena_kernels)

add_library(nufft_peer STATIC variants/peers/peer_library.cpp)
target_link_libraries(nufft_peer PUBLIC fftarena_nufft fftarena_internal)

fftarena_module(nufft-finufft KIND variants SUITE nufft
  PROVIDES finufft
  OPTION finufft-library
  HELP "Another build of FINUFFT, as a variant"
  SOURCES variants/peers/finufft.cpp
  LIBRARIES nufft_peer)

fftarena_module(nufft-cufinufft KIND variants SUITE nufft DEVICE cuda
  PROVIDES cufinufft-m1 cufinufft-m2 cufinufft-m3 cufinufft-m4
  SOURCES variants/peers/cufinufft.cpp
  LIBRARIES nufft_peer nufft_adapter fftarena_kernels)

fftarena_module(nufft-python KIND variants SUITE nufft
  PROVIDES ducc0 torchkbnufft torchkbnufft-cuda
  PYTHON variants/peers/nufft_python_peers.py)

add_subdirectory(tests)
