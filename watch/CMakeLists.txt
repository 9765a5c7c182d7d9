add_subdirectory(tracer)

add_library(interopbench_watch STATIC
  analysis/advise_command.cpp analysis/analysis.cpp analysis/findings.cpp analysis/frames.cpp analysis/observer.cpp
  analysis/result.cpp analysis/sequencer.cpp analysis/tally.cpp analysis/turn_times.cpp
  session.cpp summary.cpp)
target_include_directories(interopbench_watch PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(interopbench_watch PUBLIC interopbench_cli)
interopbench_unite(interopbench_watch)
interopbench_untimed(interopbench_watch)

add_executable(interopbench-watch main.cpp)
target_link_libraries(interopbench-watch PRIVATE interopbench_watch)
interopbench_untimed(interopbench-watch)
install(TARGETS interopbench-watch)
