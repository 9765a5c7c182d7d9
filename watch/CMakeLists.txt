add_subdirectory(tracer)

add_library(interopbench_watch STATIC
  analysis/activities.cpp analysis/analysis.cpp analysis/failures.cpp analysis/findings.cpp analysis/frame.cpp analysis/frame_surfaces.cpp analysis/frame_to_replay.cpp
  analysis/steps.cpp
  analysis/frames.cpp analysis/history.cpp analysis/limit.cpp analysis/observer.cpp analysis/phase_result.cpp
  analysis/phases.cpp analysis/registry.cpp analysis/repetition.cpp analysis/result.cpp analysis/timeline.cpp
  analysis/trace.cpp
  session.cpp summary.cpp)
target_include_directories(interopbench_watch PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(interopbench_watch PUBLIC interopbench_cli)
interopbench_unite(interopbench_watch)
interopbench_untimed(interopbench_watch)

add_executable(interopbench-watch main.cpp)
target_link_libraries(interopbench-watch PRIVATE interopbench_watch)
interopbench_untimed(interopbench-watch)
install(TARGETS interopbench-watch)
