# What it takes to build and run fftarena. scripts/run installs this into build/env.
name: fftarena
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - fftw=3.3.11=nompi*
  - clfft=2.12.2
  - opencl-headers
  - ocl-icd=2.3
  # Lets the loader see the drivers in /etc/OpenCL/vendors.
  - ocl-icd-system
  - libblst=0.3.16
  - yaml=0.2
  - catch2=3.16
  - cli11=2.7
  - nlohmann_json=3.12
  - fmt=12.2
  - libiconv=1.18
  # Headers alone: with them, profilers name the phases of any build.
  - cuda-nvtx-dev=13.0
  - python=3.12
  - pip
  - numpy=2
  - matplotlib-base=3.11
  - jinja2=3.1
  # These read MATLAB's files and HDF5, and mesh a lattice.
  - scipy>=1.15,<2
  - h5py=3
  - scikit-image>=0.25,<1
