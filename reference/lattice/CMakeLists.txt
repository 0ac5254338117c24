add_library(lattice_reference STATIC gratings.cpp phase.cpp)
target_link_libraries(lattice_reference PUBLIC fftarena_internal FFTW3::double)
# Every value is finite, so complex products need not look for infinities.
target_compile_options(lattice_reference PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)

fftarena_unit_tests(lattice_reference SOURCES tests/reference_test.cpp LIBRARIES lattice_reference)
