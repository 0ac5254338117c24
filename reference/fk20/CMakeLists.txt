if(FFTARENA_NO_BLST)
  return()
endif()

add_library(fk20_reference STATIC answers.cpp pairings.cpp points.cpp scalar.cpp)
target_link_libraries(fk20_reference PUBLIC fftarena_internal blst::blst)

fftarena_unit_tests(fk20_reference SOURCES tests/reference_test.cpp LIBRARIES fk20_reference)
