add_library(nufft_common STATIC common/fine_grid.cpp common/kernel.cpp common/type3.cpp)
target_link_libraries(nufft_common PUBLIC fftarena_nufft fftarena_internal)

add_subdirectory(tests)
