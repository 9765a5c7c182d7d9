add_library(interopbench_measure STATIC
  kernels/all.cpp
  kernels/pattern.cpp
  measure/backend.cpp
  measure/case_runner.cpp
  measure/case.cpp
  measure/catalog.cpp
  measure/workload_kernels.cpp
  measure/pass_constants.cpp
  measure/frame_context.cpp
  measure/statistics.cpp
  measure/case_resources.cpp
  measure/suites.cpp
  measure/sampler.cpp
  measure/workload.cpp
  workloads/consume.cpp
  workloads/copy.cpp
  workloads/depth.cpp
  workloads/display.cpp
  workloads/handoff.cpp
  workloads/lifecycle.cpp
  workloads/postprocess.cpp
  workloads/produce.cpp
  workloads/readback.cpp
  workloads/slices.cpp
  workloads/tiles.cpp
  workloads/video.cpp)
target_include_directories(interopbench_measure PUBLIC .)
target_link_libraries(interopbench_measure PUBLIC interopbench::core fmt::fmt-header-only)
interopbench_add_kernels(interopbench_measure workload_kernels kernels/all.cu)

add_subdirectory(app)
