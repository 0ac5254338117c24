# The CUDA toolkit. The scripts add this to build/env only where they need nvcc and find none.
name: fftarena
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-driver-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcufft-dev
  # clang-tidy includes one of its headers in every CUDA file.
  - libcurand-dev
