fftarena_kernels(fft
  SOURCES decomposed/host_arrays.cpp
          decomposed/pass.cpp decomposed/planner.cpp decomposed/schedule.cpp decomposed/transfer.cpp
          decomposed/widened.cpp fused/pass.cpp fused/planner.cpp fused/tables.cpp strides.cpp
  CUDA_SOURCES automatic.cpp cufft_plan.cpp decomposed/chunk_fft.cpp decomposed/copies.cpp decomposed/decomposed.cpp
               decomposed/fetch_rows.cu decomposed/pipeline.cpp fused/fused.cpp fused/kernel.cu
               fused/program.cpp mixed/mixed.cpp mixed/program.cpp reorder_kernel.cu)
# A unit of its own, since the modules that link the rest would each carry a copy.
add_library(fft_mixed_planner STATIC mixed/cost.cpp mixed/cuts.cpp mixed/launch_code.cpp mixed/layout.cpp
            mixed/padding.cpp mixed/planner.cpp mixed/pruned.cpp mixed/rounds.cpp mixed/tile.cpp)
target_link_libraries(fft_mixed_planner PUBLIC runtime)
target_link_libraries(fft_kernels PUBLIC fft_mixed_planner)
if(TARGET fft_kernels_cuda)
  target_sources(fft_kernels_cuda PRIVATE mixed/loader.cpp)
  fftarena_nvrtc_headers(fft_kernels_cuda mixed_headers.inc
    fused/access.hpp mixed/access.hpp mixed/butterflies.hpp mixed/code.hpp mixed/ptx.hpp mixed/items.hpp mixed/kernel.hpp)
endif()
fftarena_one_unit(fft_kernels fft_kernels_cuda fft_mixed_planner)
# Modules link these, and should not get the rest with them.
set_source_files_properties(cufft_plan.cpp decomposed/copies.cpp decomposed/widened.cpp strides.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
