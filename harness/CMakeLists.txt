# vcpkg's fmt is static already.
get_target_property(fmt_type fmt::fmt TYPE)
if(fmt_type STREQUAL STATIC_LIBRARY)
  add_library(interopbench_fmt ALIAS fmt::fmt)
else()
  add_library(interopbench_fmt STATIC support/fmt.cpp)
  target_include_directories(interopbench_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
endif()

add_library(interopbench_support STATIC
  support/platform_${INTEROPBENCH_OS}.cpp
  support/terminal.cpp
  support/text.cpp
  support/text_file.cpp)
target_include_directories(interopbench_support PUBLIC .)
target_include_directories(interopbench_support SYSTEM PRIVATE "${INTEROPBENCH_UTFCPP_INCLUDE}")
target_link_libraries(interopbench_support PUBLIC interopbench_fmt ${CMAKE_DL_LIBS})

add_library(interopbench_measure STATIC
  cases/axes.cpp
  cases/case_id.cpp
  catalog/format_names.cpp
  cases/plan.cpp
  cases/suites.cpp
  catalog/values.cpp
  workloads/table.cpp
  graphics/backend.cpp
  graphics/pass_constants.cpp
  kernels/all.cpp
  kernels/pattern.cpp
  measure/case_resources.cpp
  cases/case_runner.cpp
  measure/disturbance.cpp
  cases/dry_run.cpp
  cases/format_probe.cpp
  measure/frame_context.cpp
  measure/load.cpp
  measure/nvtx.cpp
  measure/sampler.cpp
  measure/statistics.cpp
  measure/timeline.cpp
  measure/turn_recorder.cpp
  measure/verifier.cpp
  measure/workload.cpp
  measure/workload_kernels.cpp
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
  workloads/tensor.cpp
  workloads/tiles.cpp
  workloads/video.cpp)
target_link_libraries(interopbench_measure PUBLIC interopbench::core interopbench_support)
interopbench_add_kernels(interopbench_measure workload_kernels kernels/all.cu ARCHITECTURES ${INTEROPBENCH_OWN_ARCHITECTURES})
interopbench_unite(interopbench_support interopbench_measure)
# On Windows it includes windows.h, whose macros would reach its neighbours.
set_source_files_properties(measure/nvtx.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(cli)
