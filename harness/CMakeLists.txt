# What modules link against.
add_library(fftarena_harness SHARED
  core/array_arithmetic.cpp
  core/byte_files.cpp
  core/guarded_buffer.cpp
  core/memory.cpp
  core/notation.cpp
  core/npy.cpp
  core/npy_header.cpp
  core/precision.cpp
  core/settings.cpp
  core/sizes.cpp
  core/spelling.cpp
  core/system.cpp
  core/table.cpp
  core/text.cpp)
target_include_directories(fftarena_harness PUBLIC include)
target_link_libraries(fftarena_harness PUBLIC runtime_headers PRIVATE runtime_base fftarena_internal)
# iconv is in the C library. GNU libiconv takes its place where it is installed, as in the conda
# environment. So a wheel carries its own converter, and needs none of glibc's gconv modules.
find_library(ICONV_LIBRARY iconv)
target_link_libraries(fftarena_harness PRIVATE $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)
fftarena_one_unit(fftarena_harness)

# The program, which is both the parent and the worker.
add_executable(fftarena
  cli/arguments.cpp
  cli/compare_command.cpp
  cli/completion.cpp
  cli/export_command.cpp
  cli/list_command.cpp
  cli/main.cpp
  cli/overwriting.cpp
  cli/progress.cpp
  cli/race_command.cpp
  cli/recorder.cpp
  cli/report_command.cpp
  cli/run_command.cpp
  cli/standings.cpp
  cli/suite_command.cpp
  cli/summary.cpp
  compare/comparison.cpp
  compare/pages.cpp
  compare/slowdown.cpp
  core/console.cpp
  core/float_state.cpp
  core/host_load.cpp
  core/installation.cpp
  core/json.cpp
  core/statistics.cpp
  core/text_file.cpp
  results/exports.cpp
  results/junit.cpp
  results/known_failures.cpp
  results/markup.cpp
  results/record.cpp
  results/stored_run.cpp
  run/agenda.cpp
  run/case_file.cpp
  run/catalogue.cpp
  run/context.cpp
  run/input_copies.cpp
  run/launcher.cpp
  run/plugins.cpp
  run/process.cpp
  run/race.cpp
  run/race_verdict.cpp
  run/repeat.cpp
  run/request.cpp
  run/resume.cpp
  run/scheduler.cpp
  run/seats.cpp
  run/selection.cpp
  run/shard.cpp
  run/store.cpp
  run/worker.cpp
  worker/array_rig.cpp
  worker/array_rig_checks.cpp
  worker/arrays.cpp
  worker/candidate_rig.cpp
  worker/channel.cpp
  worker/executor.cpp
  worker/floor.cpp
  worker/host_state.cpp
  worker/job.cpp
  worker/leak_watch.cpp
  worker/leg_runner.cpp
  worker/lookup.cpp
  worker/memory_watch.cpp
  worker/mixer.cpp
  worker/protocol.cpp
  worker/read_watch.cpp
  worker/rounds.cpp
  worker/sampler.cpp
  worker/serve.cpp
  worker/size_audit.cpp
  worker/snapshot.cpp
  worker/trial.cpp
  worker/trial_probes.cpp
  worker/trial_record.cpp)
target_link_libraries(fftarena PRIVATE fftarena_harness fftarena_internal CLI11::CLI11
                      nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
# It only schedules and records, and its libraries' templates are slow to optimise further.
target_compile_options(fftarena PRIVATE $<$<CONFIG:Release>:-O1>)
# Each file would instantiate the JSON library again, so a folder is one unit.
set_target_properties(fftarena PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources fftarena SOURCES)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_source_files_properties(cli/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(build_facts ${PROJECT_BINARY_DIR}/share/fftarena/build.json)
add_custom_target(build_facts
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_facts}
          -DVERSION=${PROJECT_VERSION} -DPYTHON=${FFTARENA_PYTHON}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          "-DCUDA=${FFTARENA_CUDA_CODE}"
          -P ${PROJECT_SOURCE_DIR}/scripts/cmake/WriteBuildFacts.cmake
  VERBATIM)
add_dependencies(fftarena build_facts)

install(TARGETS fftarena fftarena_harness RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES ${build_facts} ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/fftarena)

if(NOT FFTARENA_NO_CUDA)
  add_library(fftarena_cuda INTERFACE)
  target_include_directories(fftarena_cuda INTERFACE cuda/include)
  target_link_libraries(fftarena_cuda INTERFACE fftarena_harness CUDA::cudart_static)
endif()
fftarena_module(device-cuda KIND device PROVIDES cuda NEEDS CUDA
  SOURCES cuda/arithmetic.cu cuda/cuda_device.cpp cuda/fenced_memory.cpp cuda/hold.cu
          cuda/throttle.cpp
  LIBRARIES fftarena_cuda runtime_cuda)
set_source_files_properties(cuda/cuda_device.cpp PROPERTIES
                            COMPILE_DEFINITIONS "FFTARENA_CUDA_CODE=\"${FFTARENA_CUDA_CODE}\"")

if(NOT FFTARENA_NO_OPENCL)
  add_library(fftarena_opencl INTERFACE)
  target_include_directories(fftarena_opencl INTERFACE opencl/include)
  target_compile_definitions(fftarena_opencl INTERFACE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(fftarena_opencl INTERFACE fftarena_harness OpenCL::OpenCL)
endif()
fftarena_module(device-opencl KIND device PROVIDES opencl NEEDS OPENCL
  SOURCES opencl/choice.cpp opencl/gate.cpp opencl/opencl_device.cpp opencl/spinner.cpp
  LIBRARIES fftarena_opencl Threads::Threads)
fftarena_one_unit(device-opencl)

if(SKBUILD)
  install(DIRECTORY python/fftarena/ DESTINATION . PATTERN __pycache__ EXCLUDE)
endif()

add_subdirectory(tests)
