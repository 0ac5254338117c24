# What variants build against.
add_library(fftarena_lattice INTERFACE)
target_include_directories(fftarena_lattice INTERFACE include)
target_link_libraries(fftarena_lattice INTERFACE fftarena_harness)

fftarena_module(suite-lattice KIND suite SUITE lattice
  SOURCES arrays.cpp cells.cpp data.cpp files.cpp fresh_inputs.cpp hard_inputs.cpp judge.cpp
          module.cpp part.cpp pictures.cpp presets.cpp python_variant.cpp scenario.cpp
          waves.cpp workload.cpp
  LIBRARIES fftarena_lattice lattice_reference)

fftarena_test_plugin(lattice-broken SOURCES tests/broken_variants.cpp
                     LIBRARIES fftarena_lattice lattice_kernels lattice_reference)
fftarena_fuzz_suite(lattice tests/fuzz_targets.cpp fftarena_lattice)
