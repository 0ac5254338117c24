fftarena_kernels(nufft
  SOURCES fine_grid.cpp kernel.cpp oversampling.cpp pipeline.cpp type3.cpp
          host/fftw_grid.cpp host/footprints.cpp host/gridder.cpp
          host/steps.cpp
  CUDA_SOURCES cuda/cufft_grid.cpp cuda/gridder.cpp cuda/sorter.cu cuda/steps.cu
               tiled/backend.cpp tiled/point_interpolate.cu tiled/replicas.cu tiled/sweep_interpolate.cu
               tiled/sweep_spread.cu tiled/tile_interpolate.cu tiled/tiled.cpp)
if(TARGET nufft_kernels_cuda)
  target_link_libraries(nufft_kernels_cuda PRIVATE fft_kernels_cuda)
endif()
# In ISO mode, the compiler would not fuse a multiplication and an addition.
set_property(SOURCE host/fftw_grid.cpp host/footprints.cpp host/gridder.cpp
             PROPERTY COMPILE_OPTIONS -ffp-contract=fast)

_fftarena_module_library(kernels-fftw lib/fftarena SOURCES host/fftw_module.cpp
                         LIBRARIES runtime_headers FFTW3::float FFTW3::double ${CMAKE_DL_LIBS})
# It finds FFTW's functions by name, so the linker sees no use of those libraries.
target_link_options(kernels-fftw PRIVATE LINKER:--no-as-needed)
fftarena_own_libstdcxx(kernels-fftw)
install(TARGETS kernels-fftw DESTINATION lib/fftarena)
add_dependencies(fftarena_kernels kernels-fftw)
