add_library(lattice_common STATIC common/cell.cpp common/eigenbasis.cpp common/products.cpp)
target_link_libraries(lattice_common PUBLIC fftarena_lattice fftarena_internal FFTW3::double)

add_library(lattice_host STATIC cpu/host_ceiling.cpp cpu/host_field.cpp cpu/host_solver.cpp)
target_link_libraries(lattice_host PUBLIC lattice_common)
# ISO mode would keep each product and sum apart. Functions that take vectors are all inlined.
target_compile_options(lattice_host PRIVATE -ffp-contract=fast -Wno-psabi)

fftarena_module(lattice-cpu KIND variants SUITE lattice
  PROVIDES cpu
  SOURCES cpu/cpu.cpp
  LIBRARIES lattice_host)

# The tests compile these for the host too.
set(device_sources
  cg/cg.cpp
  cg-per-harmonic/cg_per_harmonic.cu
  common/device/ceiling.cu
  common/device/conjugate_gradients.cpp
  common/device/finish.cu
  common/device/fused_sum.cu
  common/device/iteration.cu
  common/device/variants.cpp
  direct/direct.cu
  direct/multiply.cu
  pcg-dct/pcg_dct.cu)
list(TRANSFORM device_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

fftarena_module(lattice-cuda KIND variants SUITE lattice DEVICE cuda NEEDS CUDA
  PROVIDES cg-per-harmonic cg pcg-dct direct
  SOURCES cuda_module.cpp ${device_sources}
  LIBRARIES lattice_common fftarena_cuda runtime_cuda)

add_subdirectory(tests)
