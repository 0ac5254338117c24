fftarena_kernels(fft
  SOURCES decomposed/host_arrays.cpp
          decomposed/pass.cpp decomposed/planner.cpp decomposed/schedule.cpp decomposed/transfer.cpp
          decomposed/widened.cpp fused/pass.cpp fused/planner.cpp fused/tables.cpp strides.cpp
  CUDA_SOURCES cufft_plan.cpp decomposed/copies.cpp decomposed/decomposed.cpp
               decomposed/fetch_rows.cu decomposed/pipeline.cpp fused/fused.cpp fused/kernel.cu
               fused/program.cpp reorder_kernel.cu)
fftarena_one_unit(fft_kernels fft_kernels_cuda)
set_source_files_properties(decomposed/widened.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
