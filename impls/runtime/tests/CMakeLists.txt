# In place of runtime_cuda, for sources that are compiled for the host against the emulation.
add_library(runtime_emulated STATIC EXCLUDE_FROM_ALL
  emulation/emulator.cpp ../cuda/compatibility.cpp ../cuda/cuda_context.cpp)
target_include_directories(runtime_emulated BEFORE PUBLIC emulation)
target_compile_options(runtime_emulated PUBLIC -O1 -fno-strict-aliasing)
target_link_libraries(runtime_emulated PUBLIC runtime FFTW3::float FFTW3::double)

# The C interface, whose FFTARENA_CUDA is the emulation.
fftarena_kernel_library(emulated_kernels)
target_link_libraries(emulated_kernels PRIVATE runtime_emulated)
target_compile_definitions(emulated_kernels PRIVATE FFTARENA_HAVE_CUDA)
target_link_options(emulated_kernels PRIVATE LINKER:--gc-sections)
fftarena_only_for_tests(emulated_kernels lib)

fftarena_unit_tests(runtime
  SOURCES compatibility_test.cpp ../cuda/compatibility.cpp LIBRARIES runtime_headers runtime_base)
if(NOT FFTARENA_NO_CUDA)
  fftarena_unit_tests(nvrtc SOURCES nvrtc_test.cpp LIBRARIES runtime_cuda runtime_base)
endif()
