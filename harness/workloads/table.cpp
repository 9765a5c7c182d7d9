#include "workloads/table.hpp"

namespace interopbench::harness {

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
