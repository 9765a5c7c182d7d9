#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "interopbench/vulkan.hpp"
#include "support/example.hpp"

namespace example {

void check(VkResult result, const char* what);

/// A Vulkan 1.3 device with what the route needs, on that GPU or on any. vulkan_swapchain.cpp shows how to
/// use a device of your own instead.
[[nodiscard]] interopbench::vulkan::Context open_vulkan(interopbench::vulkan::Route route,
                                                        const std::optional<interopbench::Uuid>& gpu = {});

/// Stands for your own Vulkan code: command buffers, a draw and a readback. It frees nothing until the end.
class VulkanRenderer {
 public:
  explicit VulkanRenderer(interopbench::vulkan::Context context);
  ~VulkanRenderer();

  [[nodiscard]] const interopbench::vulkan::Context& context() const { return context_; }

  /// Makes a Vulkan object that lasts as long as the renderer.
  template <class Handle, class Info, class Create, class Destroy>
  Handle make(Create create, Destroy destroy, const Info& info) {
    VkDevice device = context_.device;
    Handle handle = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &handle), "making a Vulkan object");
    objects_.emplace_back(handle, [=](Handle owned) { destroy(device, owned, nullptr); });
    return handle;
  }

  /// Starts the command buffer that the next three record into and submit.
  [[nodiscard]] VkCommandBuffer begin();
  void draw(VkImage image, std::uint32_t frame, VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL);
  void read(VkImage image, std::uint32_t frame, VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL);
  void submit(const interopbench::vulkan::Semaphores& semaphores);

  /// Waits for the queue, and checks what `read` copied of each frame. Waiting after each one would hide a
  /// missing semaphore.
  void check_frames(std::string_view route) const;

 private:
  void make_readback_buffer();

  interopbench::vulkan::Context context_;
  std::vector<std::shared_ptr<void>> objects_;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkBuffer readback_ = VK_NULL_HANDLE;
  void* mapping_ = nullptr;
};

}  // namespace example
