# What variants build against.
add_library(fftarena_nufft INTERFACE)
target_include_directories(fftarena_nufft INTERFACE include)
target_link_libraries(fftarena_nufft INTERFACE fftarena_harness)
