# The Python that scripts/install gives an installation, for its reports.
name: fftarena-report
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - matplotlib-base=3.11
  - jinja2=3.1
