#include "workloads/table.hpp"

namespace interopbench::harness {

// Each is defined in its file in workloads/.
WorkloadInfo handoff_workload();
WorkloadInfo produce_workload();
WorkloadInfo consume_workload();
WorkloadInfo copy_workload();
WorkloadInfo postprocess_workload();
WorkloadInfo postprocess_blur_workload();
WorkloadInfo slices_workload();
WorkloadInfo readback_workload();
WorkloadInfo display_workload();
WorkloadInfo tiles_workload();
WorkloadInfo lifecycle_workload();
WorkloadInfo video_workload();
WorkloadInfo depth_workload();
WorkloadInfo tensor_workload();

std::span<const WorkloadInfo> workloads() {
  static const std::array all{handoff_workload(), produce_workload(),     consume_workload(),
                              copy_workload(),    postprocess_workload(), postprocess_blur_workload(),
                              slices_workload(),  readback_workload(),    display_workload(),
                              tiles_workload(),   lifecycle_workload(),   video_workload(),
                              depth_workload(),   tensor_workload()};
  return all;
}

Extent default_size(const WorkloadInfo& workload, Resource resource) {
  if (resource == workload.resource) return workload.size;
  switch (resource) {
    case Resource::texture3d: return {128, 128, 128};
    case Resource::array: return {512, 512, 8};
    case Resource::cube: return {512, 512, 6};
    default: return workload.size;
  }
}

}  // namespace interopbench::harness
