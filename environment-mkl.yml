# MKL, which the tests load with --fftw-library. scripts/test gives it build/env-mkl to itself, since
# it would replace the OpenMP library of build/env.
name: fftarena-mkl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mkl=2026.1
