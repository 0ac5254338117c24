fftarena_kernels(fk20
  SOURCES arithmetic/multiplier.cpp blob_coder.cpp circuit/circuit.cpp circuit/program.cpp
          circuit/stage_circuit.cpp device/device_launcher.cpp device/device_sums.cpp
          fixed_sums.cpp host/batched_sums.cpp host/bucket_sums.cpp host/host_launcher.cpp
          lanes/ifma.cpp lanes/ifma_backend.cpp lanes/processor.cpp pipeline.cpp recovery.cpp
          setup.cpp verifier.cpp
  CUDA_SOURCES device/cuda_launcher.cu device/cuda_own_kernels.cu)
# A module that links a part of it then keeps only that part.
target_compile_options(fk20_kernels PRIVATE -ffunction-sections)
target_link_options(fk20_kernels INTERFACE LINKER:--exclude-libs,libfk20_kernels.a)
# These only plan and launch, and four binaries contain them.
set_source_files_properties(circuit/circuit.cpp circuit/program.cpp circuit/stage_circuit.cpp
                            device/device_launcher.cpp device/device_sums.cpp pipeline.cpp
                            blob_coder.cpp recovery.cpp verifier.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(lanes/ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()

if(NOT FFTARENA_NO_BLST)
  _fftarena_module_library(kernels-blst lib/fftarena SOURCES pairing_module.cpp
                           LIBRARIES blst::blst)
  fftarena_own_libstdcxx(kernels-blst)
  install(TARGETS kernels-blst DESTINATION lib/fftarena)
  add_dependencies(fftarena_kernels kernels-blst)
endif()
