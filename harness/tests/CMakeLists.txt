fftarena_unit_tests(harness
  SOURCES arithmetic_test.cpp core_test.cpp half_test.cpp noise_test.cpp record_test.cpp spelling_test.cpp
          table_test.cpp throttle_test.cpp ../core/console.cpp ../core/host_load.cpp
          ../core/json.cpp ../core/statistics.cpp ../core/text_file.cpp ../cuda/throttle.cpp
          ../results/record_file.cpp ../run/race_verdict.cpp ../worker/rounds.cpp
  LIBRARIES fftarena_harness nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
if(TARGET harness_tests)
  # throttle_test.cpp stands in for NVML.
  set_target_properties(harness_tests PROPERTIES ENABLE_EXPORTS ON)
endif()
fftarena_test_plugin(toy-suite SOURCES toy_suite.cpp LIBRARIES fftarena_harness)
fftarena_test_plugin(unjudgeable-suite SOURCES unjudgeable_suite.cpp LIBRARIES fftarena_harness)
fftarena_test_plugin(mock-device SOURCES mock_device.cpp LIBRARIES fftarena_harness)
fftarena_test_plugin(crashes-on-load SOURCES crashes_on_load.cpp)
if(NVTX_INCLUDE_DIR)
  fftarena_test_plugin(nvtx-listener SOURCES nvtx_listener.cpp)
  target_include_directories(nvtx-listener SYSTEM PRIVATE ${NVTX_INCLUDE_DIR})
endif()
fftarena_test_plugin(old-driver SOURCES old_driver.cpp)
target_link_options(old-driver PRIVATE LINKER:-soname,libcuda.so.1)
fftarena_test_plugin(impostor-cufft SOURCES impostor_cufft.cpp)
fftarena_test_plugin(other-interface SOURCES other_interface.cpp)
fftarena_test_plugin(other-symbols SOURCES other_interface.cpp)
target_compile_definitions(other-symbols PRIVATE NEEDS_MORE)
add_subdirectory(fuzz)
