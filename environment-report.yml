# The Python that scripts/install gives an installation, for its reports and file formats.
name: fftarena-report
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - matplotlib-base=3.11
  - jinja2=3.1
  # These read MATLAB's files and HDF5, and mesh a lattice.
  - scipy>=1.15,<2
  - h5py=3
  - scikit-image>=0.25,<1
