#include "vulkan/passes/swapchain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vulkan/interop/resource.hpp"

namespace interopbench::vulkan {

void blit(const Gpu& gpu, VkCommandBuffer commands, VkImage to, VkImage from, Extent size) {
  const TransferLayout to_layout(gpu, commands, to, {}, true);
  const TransferLayout from_layout(gpu, commands, from, {}, false);
  const VkImageSubresourceLayers colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const VkOffset3D end{static_cast<std::int32_t>(size.width), static_cast<std::int32_t>(size.height), 1};
  const VkImageBlit all{colour, {{}, end}, colour, {{}, end}};
  vkCmdBlitImage(commands, from, from_layout.get(), to, to_layout.get(), 1, &all, VK_FILTER_NEAREST);
}

Swapchain::Swapchain(const Gpu& gpu, Window& window) : gpu_(gpu), window_(window) {
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  check(static_cast<VkResult>(window.make_vulkan_surface(gpu.instance, static_cast<void*>(&surface))),
        "glfwCreateWindowSurface");
  surface_ = Owner<VkSurfaceKHR, SurfaceDeleter>(surface, {gpu.instance});
  VkBool32 supported = VK_FALSE;
  if (vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical_device, gpu.queue_family, surface, &supported) !=
          VK_SUCCESS ||
      supported == VK_FALSE) {
    throw Error(ErrorKind::unavailable,
                std::string(gpu.physical.properties.deviceName) +
                    " cannot present to this display: use a display that it drives, or leave out --window");
  }
}

Swapchain::~Swapchain() { static_cast<void>(vkQueueWaitIdle(gpu_.queue)); }

Owned<VkSemaphore> Swapchain::make_semaphore() const {
  return create(gpu_.device, vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                "vkCreateSemaphore");
}

void Swapchain::configure(Extent size, bool vsync) {
  gpu_.wait_idle();
  swapchain_ = {};
  window_.resize(size);
  size_ = size;

  VkSurfaceCapabilitiesKHR limits{};
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical_device, surface_.get(), &limits),
        "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  const auto formats = enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                     gpu_.physical_device, surface_.get());
  const auto format = std::find_if(formats.begin(), formats.end(), [](VkSurfaceFormatKHR one) {
    return one.format == VK_FORMAT_B8G8R8A8_UNORM || one.format == VK_FORMAT_R8G8B8A8_UNORM;
  });
  const auto modes = enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR,
                                                 gpu_.physical_device, surface_.get());
  // Immediate is 0 and mailbox 1; the others wait for the display.
  const auto mode = std::min_element(modes.begin(), modes.end());
  constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (format == formats.end() || mode == modes.end() || (limits.supportedUsageFlags & usage) != usage) {
    throw Error(ErrorKind::unavailable,
                fmt::format("{} has no 8-bit images to copy to on this display ({} formats, {} present "
                            "modes): use a display that it drives",
                            gpu_.physical.properties.deviceName, formats.size(), modes.size()));
  }
  waits_for_display_ = *mode > VK_PRESENT_MODE_MAILBOX_KHR;

  const std::uint32_t count =
      limits.minImageCount == limits.maxImageCount ? limits.minImageCount : limits.minImageCount + 1;
  swapchain_ = create(gpu_.device, vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                      {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                       nullptr,
                       0,
                       surface_.get(),
                       count,
                       format->format,
                       format->colorSpace,
                       {size.width, size.height},
                       1,
                       usage,
                       VK_SHARING_MODE_EXCLUSIVE,
                       0,
                       nullptr,
                       limits.currentTransform,
                       VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                       vsync ? VK_PRESENT_MODE_FIFO_KHR : *mode,
                       VK_FALSE},
                      "vkCreateSwapchainKHR");
  images_.clear();
  for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, gpu_.device, swapchain_.get())) {
    images_.push_back({image, make_semaphore(), make_semaphore()});
  }
  spare_ = make_semaphore();
}

Swapchain::Frame Swapchain::copy_in(VkCommandBuffer commands, VkImage image, VkImage capture) {
  check(vkAcquireNextImageKHR(gpu_.device, swapchain_.get(), UINT64_MAX, spare_.get(), VK_NULL_HANDLE,
                              &current_),
        "vkAcquireNextImageKHR");
  // An image comes back only after its last frame, whose semaphore is therefore free.
  Image& target = images_.at(current_);
  std::swap(spare_, target.acquired);

  const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       VK_ACCESS_MEMORY_WRITE_BIT,
                                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       from,
                                       to,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       target.handle,
                                       {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
  };
  change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  blit(gpu_, commands, target.handle, image, size_);
  if (capture != VK_NULL_HANDLE) blit(gpu_, commands, capture, target.handle, size_);
  change_layout(VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  return {target.acquired.get(), target.drawn.get()};
}

void Swapchain::present() {
  VkSemaphore drawn = images_.at(current_).drawn.get();
  VkSwapchainKHR swapchain = swapchain_.get();
  const VkPresentInfoKHR info{
      VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn, 1, &swapchain, &current_};
  check(vkQueuePresentKHR(gpu_.queue, &info), "vkQueuePresentKHR");
  window_.poll_events();
}

}  // namespace interopbench::vulkan
