set(version_source "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(interopbench_version
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
          "-DOUTPUT=${version_source}" -P "${CMAKE_CURRENT_SOURCE_DIR}/../result/write_version.cmake"
  BYPRODUCTS "${version_source}"
  COMMENT "Noting the version"
  VERBATIM)

add_library(interopbench_app STATIC
  ../advice/advice.cpp
  ../advice/ways.cpp
  commands/advise.cpp
  commands/doctor.cpp
  commands/formats.cpp
  commands/list.cpp
  commands/measurement.cpp
  commands/resume.cpp
  commands/run.cpp
  input/command_line.cpp
  input/help.cpp
  input/plan_file.cpp
  input/selection.cpp
  ../system/diagnosis.cpp
  ../system/environment.cpp
  ../system/nvml.cpp
  ../advice/advice_text.cpp
  output/doctor_json.cpp
  output/doctor_text.cpp
  output/format_table.cpp
  output/progress.cpp
  output/summary.cpp
  program.cpp
  ../result/output_file.cpp
  ../advice/ranking.cpp
  ../result/result.cpp
  ../result/result_file.cpp
  ../result/result_json.cpp
  ../result/trace_json.cpp
  ../workers/drivers.cpp
  ../workers/protocol.cpp
  ../workers/schedule.cpp
  ../workers/supervisor.cpp
  ../workers/worker.cpp
  ../workers/worker_process.cpp
  "${version_source}")
if(WIN32)
  target_sources(interopbench_app PRIVATE commands/watch_win32.cpp)
else()
  target_sources(interopbench_app PRIVATE
    ../../watch/main.cpp
    ../../watch/summary.cpp
    ../../watch/analysis/advise_command.cpp
    ../../watch/analysis/analysis.cpp
    ../../watch/analysis/findings.cpp
    ../../watch/analysis/frames.cpp
    ../../watch/analysis/observer.cpp
    ../../watch/analysis/result.cpp
    ../../watch/analysis/sequencer.cpp
    ../../watch/session.cpp
    ../../watch/analysis/tally.cpp
    ../../watch/analysis/turn_times.cpp)
  # For the events that the tracer writes.
  target_include_directories(interopbench_app PUBLIC "${PROJECT_SOURCE_DIR}")
endif()
interopbench_unite(interopbench_app)
# A new commit must not rebuild its neighbours.
set_source_files_properties("${version_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(interopbench_app interopbench_version)
target_link_libraries(interopbench_app
  PUBLIC interopbench_measure
  PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11 Threads::Threads)
set(architectures ${INTEROPBENCH_OWN_ARCHITECTURES})
list(SORT architectures COMPARE NATURAL)
string(REGEX MATCH "^[0-9]+" oldest "${architectures}")
target_compile_definitions(interopbench_app PRIVATE INTEROPBENCH_OLDEST_ARCHITECTURE=${oldest})
# Nothing here is timed, and full optimisation only makes it slow to compile.
target_compile_options(interopbench_app PRIVATE
  $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<CONFIG:Debug>>>:-O1>)

add_executable(interopbench main.cpp)
target_link_libraries(interopbench PRIVATE interopbench_app)
