# What fuzzing needs besides environment.yml. scripts/fuzz adds this to build/env.
name: fftarena
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1
  # libFuzzer and the sanitizers.
  - compiler-rt22=22.1
  # Names the functions in a report.
  - llvm-tools-22=22.1
