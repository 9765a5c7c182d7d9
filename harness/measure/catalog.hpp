#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "measure/case.hpp"

namespace interopbench::harness {

class FrameContext;
class Workload;

struct RouteInfo {
  std::string_view name;
  std::string_view backend;
  bool needs_cuda;
};

inline constexpr std::array<std::string_view, 3> backend_names{"gl", "vulkan", "d3d11"};

inline constexpr std::array<RouteInfo, 10> routes{{
    {"gl/register", "gl", true},
    {"gl/external", "gl", true},
    {"gl/staged", "gl", false},
    {"vulkan/timeline", "vulkan", true},
    {"vulkan/binary", "vulkan", true},
    {"vulkan/host-sync", "vulkan", true},
    {"vulkan/in-queue", "vulkan", true},
    {"vulkan/staged", "vulkan", false},
    {"d3d11/register", "d3d11", true},
    {"d3d11/staged", "d3d11", false},
}};

inline constexpr std::array<std::string_view, 5> access_names{"none", "read-only", "write-discard",
                                                              "register-read-only", "register-write-discard"};
/// The first of each is the default.
inline constexpr std::array<std::string_view, 2> direction_names{"to-surface", "from-surface"};
inline constexpr std::array<std::string_view, 3> region_names{"all", "row", "texel"};

/// The optional axes that a workload varies. A plan drops `direction`, `region` and `window` where they are
/// not taken; any other axis set on a workload that does not take it makes the case `unsupported`.
struct Takes {
  bool resource = false;
  bool count = false;
  bool ring = false;  ///< `in_flight` and `batch`.
  bool access = false;
  bool levels = false;
  bool direction_and_region = false;
  bool window = false;
};

struct WorkloadInfo {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view> methods;
  Takes takes = {};
  Resource resource = Resource::texture2d;
  Format format = Format::rgba8;
  Extent size = {1920, 1080, 1};
  std::uint32_t count = 1;
  /// Throws Error (unsupported) for a case that cannot be done. Allocates nothing on the device.
  std::unique_ptr<Workload> (*make)(FrameContext& frame, const Case& spec) = nullptr;
};

[[nodiscard]] std::span<const WorkloadInfo> workloads();
/// Null for an unknown name.
[[nodiscard]] const WorkloadInfo* find_workload(std::string_view name);
[[nodiscard]] const RouteInfo* find_route(std::string_view name);

/// The size that a case has when none is asked for. A cube's size is that of one face.
[[nodiscard]] Extent default_size(const WorkloadInfo& workload, Resource resource);

/// A case with every axis at the workload's default.
[[nodiscard]] Case default_case(const WorkloadInfo& workload, std::string_view method,
                                std::string_view route);

}  // namespace interopbench::harness
