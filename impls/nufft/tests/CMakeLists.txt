fftarena_unit_tests(nufft_common SOURCES common_test.cpp LIBRARIES nufft_common)
fftarena_test_plugin(impostor-finufft SOURCES impostor_finufft.cpp)

# The CUDA variants' own sources, against headers that run their kernels on the host.
set_source_files_properties(${device_sources} PROPERTIES LANGUAGE CXX)
fftarena_test_plugin(nufft-emulated
  SOURCES emulation/emulator.cpp ${device_sources}
  LIBRARIES nufft_common FFTW3::float FFTW3::double)
target_include_directories(nufft-emulated BEFORE PRIVATE
                           emulation ${PROJECT_SOURCE_DIR}/harness/cuda/include)
target_compile_options(nufft-emulated PRIVATE -O1 -fno-strict-aliasing)
