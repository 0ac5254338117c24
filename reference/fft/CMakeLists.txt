add_library(fft_reference STATIC dft.cpp probe.cpp projection.cpp trigonometric.cpp)
target_link_libraries(fft_reference PUBLIC fftarena_internal FFTW3::double FFTW3::long_double)

fftarena_unit_tests(fft_reference SOURCES tests/reference_test.cpp LIBRARIES fft_reference)
