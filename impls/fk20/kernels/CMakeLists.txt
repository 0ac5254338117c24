fftarena_kernels(fk20
  SOURCES arithmetic/multiplier.cpp circuit/circuit.cpp circuit/program.cpp
          circuit/stage_circuit.cpp fixed_sums.cpp host_launcher.cpp pipeline.cpp
  CUDA_SOURCES cuda_launcher.cu)
