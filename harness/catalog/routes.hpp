#pragma once

#include <array>

#include "interopbench/format.hpp"
#include "support/platform.hpp"
#include "support/text.hpp"

namespace interopbench::harness {

struct BackendInfo {
  std::string_view name;
  std::string_view title;
  std::string_view aliases;                ///< Other names that people type, with commas between them.
  std::string_view loader_package = {};    ///< On Debian and Ubuntu.
  std::string_view driver_variables = {};  ///< Those that choose the API's driver, with commas between them.
  std::string_view offload_setting = {};   ///< What moves it to the NVIDIA GPU of a Linux laptop.
};

inline constexpr auto backends = std::to_array<BackendInfo>({
    {"gl", "OpenGL", "opengl,ogl", "libegl1", "__EGL_VENDOR_LIBRARY_FILENAMES,__GLX_VENDOR_LIBRARY_NAME",
     "__GLX_VENDOR_LIBRARY_NAME=nvidia"},
    {"vulkan", "Vulkan", "vk", "libvulkan1", "VK_DRIVER_FILES,VK_ICD_FILENAMES",
     "__VK_LAYER_NV_optimus=NVIDIA_only"},
    {"d3d11", "Direct3D 11", "dx,dx11,d3d,direct3d,direct3d11,directx,directx11", "libvulkan1", "",
     "__VK_LAYER_NV_optimus=NVIDIA_only"},
});

enum class Sharing : std::uint8_t { registered, external, host_synced, in_queue, async_compute, staged };

[[nodiscard]] constexpr std::string_view name(Sharing sharing) {
  constexpr std::array names{"registered", "external", "host-synced", "in-queue", "async-compute", "staged"};
  return names.at(static_cast<std::size_t>(sharing));
}

enum class Systems : std::uint8_t { all, windows_only, linux_only };

struct RouteInfo {
  std::string_view name;
  Sharing sharing;
  std::string_view example;   ///< A file in examples/.
  std::string_view drawback;  ///< The catch of moving to it.
  bool is_usual = false;      ///< What most programs on its API use.
  Systems systems = Systems::all;

  [[nodiscard]] constexpr bool needs_vulkan() const {
    return backend() == "vulkan" || name == "gl/external" || needs_dxvk();
  }
  [[nodiscard]] constexpr bool is_for_this_system() const {
    return systems != (platform::is_windows ? Systems::linux_only : Systems::windows_only);
  }
  /// Whether it is one that Linux has only through DXVK.
  [[nodiscard]] constexpr bool needs_dxvk() const { return !platform::is_windows && backend() == "d3d11"; }
  /// See docs/dxvk.md.
  [[nodiscard]] constexpr bool takes_drawing_load() const { return !needs_dxvk(); }
  [[nodiscard]] constexpr std::string_view backend() const { return name.substr(0, name.find('/')); }
  /// A staged route copies through host memory, so it is the one kind that runs with no CUDA device.
  [[nodiscard]] constexpr bool is_staged() const { return sharing == Sharing::staged; }
  [[nodiscard]] constexpr bool runs_in_queue() const {
    return sharing == Sharing::in_queue || sharing == Sharing::async_compute;
  }
  /// Whether graphics waits for a CUDA stream on the GPU, so that the CPU could wait instead.
  [[nodiscard]] constexpr bool waits_on_gpu() const {
    return sharing == Sharing::registered || sharing == Sharing::external;
  }
};

inline constexpr std::string_view staged_drawback =
    "every frame crosses the bus twice, and the CPU waits for it";
inline constexpr std::string_view register_drawback =
    "some formats cannot be registered; 'interopbench formats' lists them";
inline constexpr std::string_view dxvk_drawback =
    "it is Direct3D on DXVK under Linux, and says nothing about Windows";
inline constexpr std::string_view queue_drawback =
    "it rests on experimental NVX extensions, and cannot run precompiled kernels such as cuBLAS's and "
    "cuDNN's";

inline constexpr auto routes = std::to_array<RouteInfo>({
    {"gl/register", Sharing::registered, "gl_register.cu", register_drawback, true},
    {"gl/external", Sharing::external, "gl_external_ring.cu",
     "Vulkan must allocate the surfaces, so your own GL objects cannot be shared"},
    {"gl/staged", Sharing::staged, "staged_on_cpu.cpp", staged_drawback},
    {"vulkan/timeline", Sharing::external, "vulkan_timeline.cu",
     "each submit must carry the library's semaphores", true},
    {"vulkan/binary", Sharing::external, "vulkan_timeline.cu",
     "each submit must carry the library's semaphores"},
    {"vulkan/host-sync", Sharing::host_synced, "vulkan_timeline.cu",
     "the CPU waits for each side in every frame"},
    {"vulkan/in-queue", Sharing::in_queue, "vulkan_capture.cu", queue_drawback},
    {"vulkan/async-compute", Sharing::async_compute, "vulkan_capture.cu", queue_drawback},
    {"vulkan/staged", Sharing::staged, "staged_on_cpu.cpp", staged_drawback},
    {"d3d11/register", Sharing::registered, "d3d11/d3d11_register.cpp", register_drawback, true,
     Systems::windows_only},
    {"d3d11/dxvk", Sharing::external, "d3d11/d3d11_register.cpp", dxvk_drawback, true, Systems::linux_only},
    {"d3d11/staged", Sharing::staged, "staged_on_cpu.cpp", staged_drawback},
});

[[nodiscard]] inline const BackendInfo& backend_named(std::string_view name) {
  return row_named(backends, name);
}
[[nodiscard]] inline const RouteInfo& route_named(std::string_view name) { return row_named(routes, name); }

}  // namespace interopbench::harness
