fftarena_unit_tests(lattice_kernels SOURCES kernels_test.cpp LIBRARIES lattice_kernels runtime_base)

fftarena_emulate(lattice SOURCES emulated_module.cpp ${cuda_sources} LIBRARIES fftarena_lattice)
# The emulation's -O1 would make the tests slow.
get_target_property(kernel_sources lattice_kernels CUDA_SOURCES)
set_source_files_properties(${kernel_sources} ${cuda_sources} PROPERTIES COMPILE_OPTIONS -O2)
