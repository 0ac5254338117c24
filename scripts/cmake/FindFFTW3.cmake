# FFTW in three precisions, with OpenMP. Its own CMake files omit the threaded libraries, and most
# distributions do not ship them. Defines FFTW3::float, FFTW3::double and FFTW3::long_double.

find_path(FFTW3_INCLUDE_DIR fftw3.h)
set(required FFTW3_INCLUDE_DIR)
foreach(name fftw3f fftw3 fftw3l fftw3f_omp fftw3_omp fftw3l_omp)
  find_library(FFTW3_${name}_LIBRARY ${name})
  list(APPEND required FFTW3_${name}_LIBRARY)
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFTW3 REQUIRED_VARS ${required})

if(FFTW3_FOUND AND NOT TARGET FFTW3::double)
  set(precisions float double long_double)
  set(names fftw3f fftw3 fftw3l)
  foreach(precision name IN ZIP_LISTS precisions names)
    add_library(FFTW3::${precision} INTERFACE IMPORTED)
    target_include_directories(FFTW3::${precision} INTERFACE ${FFTW3_INCLUDE_DIR})
    target_link_libraries(FFTW3::${precision} INTERFACE
                          ${FFTW3_${name}_omp_LIBRARY} ${FFTW3_${name}_LIBRARY})
  endforeach()
endif()
