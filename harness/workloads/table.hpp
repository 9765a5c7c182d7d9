#pragma once

#include <memory>
#include <span>

#include "catalog/case.hpp"
#include "catalog/metrics.hpp"
#include "support/text.hpp"

namespace interopbench::harness {

struct CaseContext;
class Workload;

struct WorkloadInfo {
  std::string_view name;
  std::string_view summary;
  Names methods;
  Names axes = {};  ///< The optional axes that it varies.
  Resource resource = Resource::texture2d;
  Format format = Format::rgba8;
  Extent size = {1920, 1080, 1};
  std::uint32_t count = 1;
  bool mixes_formats = false;  ///< It takes a format such as "rgba16f+r32f".
  bool takes_packed_rgb = false;
  MetricName ranked_by = "frame_us";
  std::string_view limit_method = {};  ///< It shows what the others could at best reach, and is not ranked.
  /// Throws Error (unsupported) for a case that cannot be done. Allocates nothing on the device.
  std::unique_ptr<Workload> (*make)(CaseContext& context, const Case& spec) = nullptr;
};

/// Those axes, and the ones that describe a real frame: its loads, its pace and its wait.
[[nodiscard]] inline Names with_frame_axes(Names axes) {
  for (const char* axis : {"cuda-ms", "graphics-ms", "hz", "wait"}) axes.emplace_back(axis);
  return axes;
}

// Each is defined in its own file.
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

/// It needs a frame, so no flag or plan can name it.
[[nodiscard]] const WorkloadInfo& replay_workload();

[[nodiscard]] std::span<const WorkloadInfo> workloads();
[[nodiscard]] inline const WorkloadInfo& workload_named(std::string_view name) {
  return name == replay_workload().name ? replay_workload() : row_named(workloads(), name);
}

/// The size that a case has when none is asked for. A cube's size is that of one face.
[[nodiscard]] Extent default_size(const WorkloadInfo& workload, Resource resource);

}  // namespace interopbench::harness
