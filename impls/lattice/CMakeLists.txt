add_subdirectory(kernels)

fftarena_module(lattice-cpu KIND variants SUITE lattice
  PROVIDES cpu
  SOURCES variants/cpu_module.cpp variants/ceilings/host.cpp
  LIBRARIES fftarena_lattice adapter fftarena_kernels)
# As for the kernels.
set_source_files_properties(variants/ceilings/host.cpp
                            PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-Wno-psabi")

# The tests compile these for the host too.
set(cuda_sources
  ceilings/device.cu
  cg/cg.cpp
  cg-per-harmonic/cg_per_harmonic.cu
  common/baseline.cpp
  common/conjugate_gradients.cpp
  common/iteration.cu
  cuda_variants.cpp
  pcg-dct/pcg_dct.cu)
list(TRANSFORM cuda_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/variants/)

fftarena_module(lattice-cuda KIND variants SUITE lattice DEVICE cuda NEEDS CUDA
  PROVIDES cg-per-harmonic cg pcg-dct direct
  SOURCES variants/cuda_module.cpp ${cuda_sources}
  LIBRARIES fftarena_lattice fftarena_cuda lattice_kernels_cuda adapter fftarena_kernels)

add_subdirectory(tests)
