# What the tests and linters need besides environment.yml. scripts/test adds this to build/env.
name: fftarena
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pytest=9.1
  - pytest-xdist=3.8
  # The Python package sends functions to workers with the first, and may export to the second.
  - cloudpickle=3
  - pandas>=2.2,<4
  # An OpenCL device for any machine.
  - pocl-cpu=7.1
  - selenium=4.51
  - firefox=157
  # Firefox needs these two, and its package does not say so.
  - gtk3=3.24
  - alsa-lib=1.2
  - geckodriver=0.37
  - clang-format=22.1
  - clang-tools=22.1
  # For its headers, without which clang-tidy cannot read CUDA.
  - clang-22=22.1
  - ruff=0.16
  - actionlint=1.7
  - shellcheck=0.11
  # The tests read the example workflow with it.
  - pyyaml=6
  # The tests build a C example with it.
  - pkg-config=0.29
  # The tests hold a lattice's STL to being watertight with it.
  - trimesh>=4,<6
  - mypy>=1.18,<3
