#include "support/swapchain.hpp"

namespace example {

Swapchain::Swapchain(VulkanRenderer& renderer, VkSurfaceKHR surface) : renderer_(renderer) {
  VkSurfaceCapabilitiesKHR limits{};
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(renderer.context().physical_device, surface, &limits),
        "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  swapchain_ = renderer.make<VkSwapchainKHR>(
      vkCreateSwapchainKHR, vkDestroySwapchainKHR,
      VkSwapchainCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                               .surface = surface,
                               .minImageCount = limits.minImageCount,
                               .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                               .imageExtent = {width, height},
                               .imageArrayLayers = 1,
                               .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                               .preTransform = limits.currentTransform,
                               .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                               .presentMode = VK_PRESENT_MODE_FIFO_KHR});
  std::uint32_t count = 0;
  check(vkGetSwapchainImagesKHR(renderer.context().device, swapchain_, &count, nullptr),
        "vkGetSwapchainImagesKHR");
  images_.resize(count);
  check(vkGetSwapchainImagesKHR(renderer.context().device, swapchain_, &count, images_.data()),
        "vkGetSwapchainImagesKHR");
}

void Swapchain::copy_from(VkCommandBuffer commands, VkImage picture) {
  for (VkSemaphore* semaphore : {&acquired_, &copied_}) {
    *semaphore = renderer_.make<VkSemaphore>(vkCreateSemaphore, vkDestroySemaphore,
                                             VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  }
  check(vkAcquireNextImageKHR(renderer_.context().device, swapchain_, UINT64_MAX, acquired_, VK_NULL_HANDLE,
                              &current_),
        "vkAcquireNextImageKHR");
  const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .image = images_[current_],
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
  };
  const VkImageSubresourceLayers colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const VkImageBlit all{colour, {{}, {width, height, 1}}, colour, {{}, {width, height, 1}}};
  change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  vkCmdBlitImage(commands, picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, images_[current_],
                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &all, VK_FILTER_NEAREST);
  change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Swapchain::present() {
  const VkPresentInfoKHR info{
      VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &copied_, 1, &swapchain_, &current_};
  check(vkQueuePresentKHR(renderer_.context().queue, &info), "vkQueuePresentKHR");
}

}  // namespace example
