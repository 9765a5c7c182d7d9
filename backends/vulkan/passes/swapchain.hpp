#pragma once

#include "vulkan/passes/session.hpp"

namespace interopbench::vulkan {

/// The window's images.
class Swapchain {
 public:
  Swapchain(const Gpu& gpu, Window& window);
  ~Swapchain();

  /// The queue is idle.
  void configure(Extent size, bool vsync);

  /// Whether the display gave no way to turn vsync off.
  [[nodiscard]] bool waits_for_display() const noexcept { return waits_for_display_; }

  struct Frame {
    VkSemaphore acquired = VK_NULL_HANDLE;  ///< For the submit to wait on,
    VkSemaphore drawn = VK_NULL_HANDLE;     ///< and to signal.
  };

  /// Records a copy of `image` to the next window image, and of that to `capture` unless it is null.
  [[nodiscard]] Frame copy_in(VkCommandBuffer commands, VkImage image, VkImage capture);
  /// After that submit.
  void present();

 private:
  struct SurfaceDeleter {
    VkInstance instance;
    void operator()(VkSurfaceKHR surface) const noexcept { vkDestroySurfaceKHR(instance, surface, nullptr); }
  };
  struct Image {
    VkImage handle;
    Owned<VkSemaphore> acquired;
    Owned<VkSemaphore> drawn;
  };

  [[nodiscard]] Owned<VkSemaphore> make_semaphore() const;

  const Gpu& gpu_;
  Window& window_;
  Owner<VkSurfaceKHR, SurfaceDeleter> surface_;
  Owned<VkSwapchainKHR> swapchain_;
  std::vector<Image> images_;
  Owned<VkSemaphore> spare_;
  Extent size_;
  std::uint32_t current_ = 0;
  bool waits_for_display_ = false;
};

/// All of one 2D image to another of its size, converting. Both are in the general layout.
void blit(const Gpu& gpu, VkCommandBuffer commands, VkImage to, VkImage from, Extent size);

}  // namespace interopbench::vulkan
