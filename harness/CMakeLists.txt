# Each folder is a library, and uses only those that its line names, with theirs.
# interopbench_layer(FOLDER USES... SOURCES FILE...)
function(interopbench_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" SOURCES)
  list(TRANSFORM given_SOURCES PREPEND ${name}/)
  list(TRANSFORM given_UNPARSED_ARGUMENTS PREPEND interopbench_)
  add_library(interopbench_${name} STATIC ${given_SOURCES})
  target_link_libraries(interopbench_${name} PUBLIC ${given_UNPARSED_ARGUMENTS})
  interopbench_unite(interopbench_${name})
  set_property(GLOBAL APPEND PROPERTY INTEROPBENCH_LAYERS ${name})
endfunction()

interopbench_layer(support SOURCES platform_${INTEROPBENCH_OS}.cpp terminal.cpp text.cpp text_file.cpp)
interopbench_layer(catalog core support SOURCES case.cpp format_names.cpp frame_rules.cpp rewrites.cpp user_frame.cpp values.cpp)
interopbench_layer(kernels core support SOURCES all.cpp pattern.cpp)
interopbench_layer(graphics catalog kernels SOURCES backend.cpp pass_constants.cpp)
interopbench_layer(measure graphics SOURCES
  case_resources.cpp disturbance.cpp frame_context.cpp load.cpp nvtx.cpp sampler.cpp statistics.cpp timeline.cpp
  turn_recorder.cpp verifier.cpp workload.cpp workload_kernels.cpp)
interopbench_layer(workloads measure SOURCES
  consume.cpp copy.cpp depth.cpp display.cpp handoff.cpp lifecycle.cpp postprocess.cpp produce.cpp readback.cpp
  replay.cpp slices.cpp table.cpp tensor.cpp tiles.cpp video.cpp)
interopbench_layer(cases workloads SOURCES axes.cpp case_id.cpp case_runner.cpp format_probe.cpp plan.cpp suites.cpp)
interopbench_layer(system measure SOURCES diagnosis.cpp environment.cpp nvml.cpp pasted_error.cpp)
interopbench_layer(result cases system SOURCES
  frame_json.cpp output_file.cpp result.cpp result_file.cpp result_json.cpp trace_json.cpp)
interopbench_layer(workers result SOURCES
  drivers.cpp protocol.cpp schedule.cpp supervisor.cpp worker.cpp worker_process.cpp)
interopbench_layer(advice result SOURCES
  advice.cpp advice_text.cpp changes.cpp fidelity.cpp judge.cpp ranking.cpp replay_ways.cpp ways.cpp)
interopbench_layer(cli advice workers SOURCES
  commands/advise.cpp commands/doctor.cpp commands/explain_error.cpp commands/formats.cpp commands/list.cpp
  commands/measurement.cpp commands/program.cpp commands/resume.cpp commands/run.cpp
  input/command_line.cpp input/flags.cpp input/help.cpp input/plan_file.cpp input/selection.cpp
  output/doctor_json.cpp output/doctor_text.cpp output/format_table.cpp output/progress.cpp output/summary.cpp)

target_include_directories(interopbench_support PUBLIC .)
target_include_directories(interopbench_support SYSTEM PRIVATE "${INTEROPBENCH_UTFCPP_INCLUDE}")
# Distributions ship fmt's library only as a shared one, and our programs are to run where it is not installed.
target_link_libraries(interopbench_support PUBLIC fmt::fmt-header-only ${CMAKE_DL_LIBS})
interopbench_add_kernels(interopbench_kernels workload_kernels kernels/all.cu ARCHITECTURES ${INTEROPBENCH_OWN_ARCHITECTURES})
# On Windows it includes windows.h, whose macros would reach its neighbours.
set_source_files_properties(measure/nvtx.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(interopbench_result PUBLIC nlohmann_json::nlohmann_json)
target_compile_definitions(interopbench_result PUBLIC JSON_DIAGNOSTICS=1)
target_link_libraries(interopbench_workers PRIVATE Threads::Threads)
target_link_libraries(interopbench_cli PRIVATE CLI11::CLI11)

set(architectures ${INTEROPBENCH_OWN_ARCHITECTURES})
list(SORT architectures COMPARE NATURAL)
string(REGEX MATCH "^[0-9]+" oldest "${architectures}")
target_compile_definitions(interopbench_workers PRIVATE INTEROPBENCH_OLDEST_ARCHITECTURE=${oldest})
foreach(layer support catalog cases system result workers advice cli)
  interopbench_untimed(interopbench_${layer})
endforeach()

set(version_source "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(interopbench_version
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
          "-DOUTPUT=${version_source}" -P "${CMAKE_CURRENT_SOURCE_DIR}/result/write_version.cmake"
  BYPRODUCTS "${version_source}" COMMENT "Noting the version" VERBATIM)
target_sources(interopbench_result PRIVATE "${version_source}")
add_dependencies(interopbench_result interopbench_version)

add_executable(interopbench cli/main.cpp)
target_link_libraries(interopbench PRIVATE interopbench_cli)
