fftarena_kernels(lattice
  SOURCES cell.cpp eigenbasis.cpp products.cpp host/direct.cpp host/field.cpp
  CUDA_SOURCES cuda/direct.cu cuda/finish.cu cuda/fused_sum.cu cuda/multiply.cu)
# ISO mode forbids fused multiply-adds. The ABI warning is about functions that are all inlined.
set_source_files_properties(host/direct.cpp host/field.cpp
                            PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-Wno-psabi")
