add_library(nufft_reference STATIC answer.cpp direct_sums.cpp gridding.cpp tight_transform.cpp)
target_link_libraries(nufft_reference PUBLIC fftarena_internal FFTW3::double FFTW3::long_double)
# Every value is finite, so complex products need not look for infinities.
target_compile_options(nufft_reference PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)

fftarena_unit_tests(nufft_reference SOURCES tests/reference_test.cpp LIBRARIES nufft_reference)
