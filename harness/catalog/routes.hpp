#pragma once

#include <array>

#include "support/text.hpp"

namespace interopbench::harness {

struct BackendInfo {
  std::string_view name;
  std::string_view title;
  std::string_view aliases;  ///< Other names that people type, with commas between them.
  bool windows_only = false;
  std::string_view loader_package = {};    ///< On Debian and Ubuntu.
  std::string_view driver_variables = {};  ///< Those that choose the API's driver, with commas between them.
  std::string_view offload_setting = {};   ///< What moves it to the NVIDIA GPU of a Linux laptop.
};

inline constexpr auto backends = std::to_array<BackendInfo>({
    {"gl", "OpenGL", "opengl,ogl", false, "libegl1",
     "__EGL_VENDOR_LIBRARY_FILENAMES,__GLX_VENDOR_LIBRARY_NAME", "__GLX_VENDOR_LIBRARY_NAME=nvidia"},
    {"vulkan", "Vulkan", "vk", false, "libvulkan1", "VK_DRIVER_FILES,VK_ICD_FILENAMES",
     "__VK_LAYER_NV_optimus=NVIDIA_only"},
    {"d3d11", "Direct3D 11", "dx11,d3d,direct3d,direct3d11,directx11", true},
});

enum class Sharing : std::uint8_t { registered, external, host_synced, in_queue, staged };

struct RouteInfo {
  std::string_view name;
  Sharing sharing;

  [[nodiscard]] constexpr std::string_view backend() const { return name.substr(0, name.find('/')); }
  /// A staged route copies through host memory, so it is the one kind that runs with no CUDA device.
  [[nodiscard]] constexpr bool is_staged() const { return sharing == Sharing::staged; }
};

inline constexpr auto routes = std::to_array<RouteInfo>({
    {"gl/register", Sharing::registered},
    {"gl/external", Sharing::external},
    {"gl/staged", Sharing::staged},
    {"vulkan/timeline", Sharing::external},
    {"vulkan/binary", Sharing::external},
    {"vulkan/host-sync", Sharing::host_synced},
    {"vulkan/in-queue", Sharing::in_queue},
    {"vulkan/staged", Sharing::staged},
    {"d3d11/register", Sharing::registered},
    {"d3d11/staged", Sharing::staged},
});

[[nodiscard]] inline const BackendInfo& backend_named(std::string_view name) {
  return row_named(backends, name);
}
[[nodiscard]] inline const RouteInfo& route_named(std::string_view name) { return row_named(routes, name); }

}  // namespace interopbench::harness
