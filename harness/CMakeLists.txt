# What modules link against.
add_library(fftarena_harness SHARED
  core/array_arithmetic.cpp
  core/array_file.cpp
  core/byte_files.cpp
  core/guarded_buffer.cpp
  core/host_load.cpp
  core/installation.cpp
  core/memory.cpp
  core/notation.cpp
  core/npy.cpp
  core/npy_header.cpp
  core/precision.cpp
  core/process.cpp
  core/python_tool.cpp
  core/settings.cpp
  core/sizes.cpp
  core/spelling.cpp
  core/system.cpp
  core/table.cpp
  core/text.cpp)
target_include_directories(fftarena_harness PUBLIC include)
target_link_libraries(fftarena_harness PUBLIC runtime_headers
                      PRIVATE runtime_base fftarena_internal nlohmann_json::nlohmann_json)
# iconv is in the C library. GNU libiconv takes its place where it is installed, as in the conda
# environment. So a wheel carries its own converter, and needs none of glibc's gconv modules.
find_library(ICONV_LIBRARY iconv)
target_link_libraries(fftarena_harness PUBLIC $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)
fftarena_one_unit(fftarena_harness)
# It reads JSON, which is slow to optimise.
set_source_files_properties(core/installation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

# The program, which is both the parent and the worker.
add_library(fftarena_program SHARED)
target_link_options(fftarena_program PRIVATE
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/impls/runtime/exports.map)
add_executable(fftarena cli/start.cpp)
target_link_libraries(fftarena PRIVATE fftarena_program)
# Each file would instantiate the JSON library again, so a folder is compiled as one unit.
set_target_properties(fftarena_program PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
function(_fftarena_program_folder folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  target_sources(fftarena_program PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endfunction()
_fftarena_program_folder(cli command_line.cpp compare_command.cpp completion.cpp export_command.cpp
  list_command.cpp main.cpp overwriting.cpp progress.cpp race_command.cpp recorder.cpp
  report_command.cpp run_command.cpp suite_command.cpp summary.cpp)
_fftarena_program_folder(compare comparison.cpp pages.cpp slowdown.cpp)
_fftarena_program_folder(core console.cpp float_state.cpp json.cpp statistics.cpp text_file.cpp)
_fftarena_program_folder(results exports.cpp junit.cpp known_failures.cpp markup.cpp record_file.cpp
  stored_run.cpp)
_fftarena_program_folder(run agenda.cpp case_file.cpp catalogue.cpp context.cpp input_copies.cpp
  launcher.cpp plugins.cpp race.cpp race_verdict.cpp repeat.cpp request.cpp resume.cpp
  scheduler.cpp selection.cpp shard.cpp store.cpp worker.cpp worker_pool.cpp)
_fftarena_program_folder(worker array_rig.cpp array_rig_checks.cpp arrays.cpp candidate_rig.cpp
  channel.cpp executor.cpp floor.cpp host_state.cpp leak_watch.cpp leg_runner.cpp lookup.cpp
  memory_watch.cpp mixer.cpp python.cpp read_watch.cpp rounds.cpp sampler.cpp serve.cpp
  snapshot.cpp task_runner.cpp trial.cpp trial_probes.cpp trial_record.cpp)
target_link_libraries(fftarena_program PUBLIC fftarena_harness fftarena_internal CLI11::CLI11
                      nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
# It only schedules and records, and its libraries' templates are slow to optimise further.
target_compile_options(fftarena_program PRIVATE $<$<CONFIG:Release>:-O1>)
# CLI11 is slow to compile, and this file seldom changes.
set_source_files_properties(cli/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(build_facts ${PROJECT_BINARY_DIR}/share/fftarena/build.json)
add_custom_target(build_facts
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_facts}
          -DVERSION=${PROJECT_VERSION} -DPYTHON=${FFTARENA_PYTHON}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          "-DCUDA=${FFTARENA_CUDA_CODE}"
          -P ${PROJECT_SOURCE_DIR}/scripts/cmake/WriteBuildFacts.cmake
  VERBATIM)
add_dependencies(fftarena build_facts)

install(TARGETS fftarena fftarena_program fftarena_harness
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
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

add_subdirectory(tests)
