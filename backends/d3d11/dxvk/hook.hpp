#pragma once

// DXVK neither exports its memory nor says where a resource lies. It loads Vulkan from the first library
// named libvulkan.so, so one of that name stands between it and the loader and sees to both.

#include <vulkan/vulkan_core.h>

#include <optional>

#pragma GCC visibility push(default)
namespace interopbench::d3d11::hook {

/// Where an object lies in an exportable allocation.
struct Placement {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize allocation_bytes = 0;
  bool dedicated = false;
  VkDeviceSize offset = 0;
  /// For an address: the buffer that holds it, which DXVK divides among many resources, and its place in
  /// that.
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset_in_buffer = 0;
};

/// Both are empty where the memory cannot be exported, as when DXVK has put it in the host's.
[[nodiscard]] std::optional<Placement> placement_of(VkDevice device, VkImage image);
[[nodiscard]] std::optional<Placement> placement_at(VkDevice device, VkDeviceAddress address);

/// While this is off, a new instance of DXVK's, which its first factory makes, gets Vulkan as it is. It
/// starts on.
void set_enabled(bool enabled);

/// The real loader's. Null where there is none.
[[nodiscard]] PFN_vkGetInstanceProcAddr loader();

}  // namespace interopbench::d3d11::hook
#pragma GCC visibility pop
