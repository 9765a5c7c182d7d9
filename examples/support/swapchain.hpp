#pragma once

#include "support/vulkan_renderer.hpp"

namespace example {

/// Stands for your own swapchain. The renderer owns its objects, and the surface must outlive that.
class Swapchain {
 public:
  Swapchain(VulkanRenderer& renderer, VkSurfaceKHR surface);

  /// Takes the next image, and records a copy into it from `picture`, which is in the layout of a transfer's
  /// source.
  void copy_from(VkCommandBuffer commands, VkImage picture);
  /// What the submit of that copy waits for, in the transfer stage, and what it signals.
  [[nodiscard]] VkSemaphore acquired() const { return acquired_; }
  [[nodiscard]] VkSemaphore copied() const { return copied_; }
  void present();

 private:
  VulkanRenderer& renderer_;
  VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
  std::vector<VkImage> images_;
  std::uint32_t current_ = 0;
  VkSemaphore acquired_ = VK_NULL_HANDLE;
  VkSemaphore copied_ = VK_NULL_HANDLE;
};

}  // namespace example
