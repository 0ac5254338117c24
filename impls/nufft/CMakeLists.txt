add_library(nufft_common STATIC
  common/fine_grid.cpp
  common/kernel.cpp
  common/peer_library.cpp
  common/pipeline.cpp
  common/type3.cpp)
target_link_libraries(nufft_common PUBLIC fftarena_nufft fftarena_internal ${CMAKE_DL_LIBS})

add_library(nufft_host STATIC cpu/fftw_grid.cpp cpu/host_gridder.cpp)
target_link_libraries(nufft_host PUBLIC nufft_common FFTW3::float FFTW3::double)
# ISO mode would keep each product and sum apart.
target_compile_options(nufft_host PRIVATE -ffp-contract=fast)

fftarena_module(nufft-cpu KIND variants SUITE nufft
  PROVIDES cpu
  SOURCES cpu/cpu.cpp
  LIBRARIES nufft_host)

fftarena_module(nufft-finufft KIND variants SUITE nufft
  PROVIDES finufft
  SOURCES finufft/finufft.cpp
  LIBRARIES nufft_common)

fftarena_module(nufft-cufinufft KIND variants SUITE nufft DEVICE cuda
  PROVIDES cufinufft-m1 cufinufft-m2 cufinufft-m3 cufinufft-m4
  SOURCES cufinufft/cufinufft.cpp
  LIBRARIES nufft_common)

add_subdirectory(tests)
