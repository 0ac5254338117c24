# What the tests and linters need besides environment.yml. scripts/test adds this to build/env.
name: fftarena
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pytest=9.1
  - selenium=4.51
  - firefox=157
  - geckodriver=0.37
  - clang-format=22.1
  - clang-tools=22.1
  - ruff=0.16
  - mypy>=1.18,<3
