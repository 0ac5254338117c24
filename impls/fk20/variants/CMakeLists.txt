if(NOT FFTARENA_NO_BLST)
  add_library(fk20_variants STATIC host_ceiling.cpp)
  target_link_libraries(fk20_variants PUBLIC fftarena_fk20 adapter blst::blst PRIVATE fk20_kernels)

  _fftarena_module_library(ckzg-python-stand-ins lib/fftarena SOURCES ckzg/python_stand_ins.cpp)
  install(TARGETS ckzg-python-stand-ins DESTINATION lib/fftarena)
endif()

fftarena_module(fk20-cuda KIND variants SUITE fk20 DEVICE cuda NEEDS BLST CUDA
  PROVIDES streams graph levels fast
  SOURCES cuda_module.cpp device_ceiling.cu schedules/schedules.cu
  LIBRARIES fk20_variants fftarena_kernels fk20_kernels fftarena_cuda)

fftarena_module(fk20-cpu KIND variants SUITE fk20 NEEDS BLST
  PROVIDES cpu
  SOURCES cpu.cpp
  LIBRARIES fk20_variants fftarena_kernels)

fftarena_module(fk20-blst KIND variants SUITE fk20 NEEDS BLST
  PROVIDES blst
  SOURCES blst.cpp
  LIBRARIES fk20_variants fftarena_kernels fk20_kernels)

fftarena_module(fk20-ckzg KIND variants SUITE fk20 NEEDS BLST
  PROVIDES ckzg
  SOURCES ckzg/ckzg.cpp ckzg/library.cpp
  LIBRARIES fk20_variants ${CMAKE_DL_LIBS})
