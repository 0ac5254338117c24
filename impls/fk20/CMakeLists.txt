if(NOT FFTARENA_NO_BLST)
  add_library(fk20_common STATIC
    common/arithmetic/multiplier.cpp
    common/circuit.cpp
    common/fixed_sums.cpp
    common/host_ceiling.cpp
    common/host_machine.cpp
    common/pipeline.cpp
    common/program.cpp
    common/stage_circuit.cpp)
  target_link_libraries(fk20_common PUBLIC fftarena_fk20 fftarena_internal blst::blst)

  _fftarena_module_library(ckzg-python-stand-ins lib/fftarena SOURCES ckzg/python_stand_ins.cpp)
  install(TARGETS ckzg-python-stand-ins DESTINATION lib/fftarena)

  add_subdirectory(tests)
endif()

fftarena_module(fk20-cuda KIND variants SUITE fk20 DEVICE cuda NEEDS BLST CUDA
  PROVIDES streams graph levels fast
  SOURCES cuda_module.cpp common/device/ceiling.cu fast/fast.cpp fast/program_kernels.cu
          fast/scalar_kernels.cu fast/table_kernels.cu schedules/butterfly_kernel.cu
          schedules/schedules.cpp
  LIBRARIES fk20_common fftarena_cuda)

fftarena_module(fk20-cpu KIND variants SUITE fk20 NEEDS BLST
  PROVIDES cpu
  SOURCES cpu/cpu.cpp
  LIBRARIES fk20_common)

fftarena_module(fk20-blst KIND variants SUITE fk20 NEEDS BLST
  PROVIDES blst
  SOURCES blst/blst.cpp
  LIBRARIES fk20_common)

fftarena_module(fk20-ckzg KIND variants SUITE fk20 NEEDS BLST
  PROVIDES ckzg
  SOURCES ckzg/ckzg.cpp ckzg/library.cpp
  LIBRARIES fk20_common ${CMAKE_DL_LIBS})
