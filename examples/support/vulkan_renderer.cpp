#include "support/vulkan_renderer.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace example {
namespace {

namespace vulkan = interopbench::vulkan;

std::uint32_t coherent_memory_type(VkPhysicalDevice device, std::uint32_t allowed_types) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const bool coherent =
        (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
    if (coherent && (allowed_types >> type & 1U) != 0) return type;
  }
  throw std::runtime_error("the device has no memory that the CPU can read");
}

}  // namespace

void check(VkResult result, const char* what) {
  if (result < VK_SUCCESS) throw std::runtime_error(what + (" gave VkResult " + std::to_string(result)));
}

vulkan::Context open_vulkan(vulkan::Route route, const std::optional<interopbench::Uuid>& gpu) {
  const vulkan::OwnedInstance instance(vkGetInstanceProcAddr);
  for (const vulkan::PhysicalDevice& device : instance.physical_devices()) {
    if (device.properties.apiVersion < VK_API_VERSION_1_3 || (gpu && *gpu != device.uuid)) continue;
    VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .synchronization2 = VK_TRUE,
                                              .dynamicRendering = VK_TRUE};
    return vulkan::OwnedDevice(instance, device, route, {}, &features).context();
  }
  throw std::runtime_error("the GPU has no Vulkan 1.3: `interopbench doctor` says why");
}

VulkanRenderer::VulkanRenderer(vulkan::Context context) : context_(std::move(context)) {
  pool_ = make<VkCommandPool>(vkCreateCommandPool, vkDestroyCommandPool,
                              VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                      .queueFamilyIndex = context_.queue_family});
  make_readback_buffer();
}

VulkanRenderer::~VulkanRenderer() { vkQueueWaitIdle(context_.queue); }

void VulkanRenderer::make_readback_buffer() {
  readback_ = make<VkBuffer>(vkCreateBuffer, vkDestroyBuffer,
                             VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                .size = frames * image_desc.bytes(),
                                                .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(context_.device, readback_, &needs);
  const VkMemoryAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .allocationSize = needs.size,
      .memoryTypeIndex = coherent_memory_type(context_.physical_device, needs.memoryTypeBits)};
  const auto memory = make<VkDeviceMemory>(vkAllocateMemory, vkFreeMemory, allocation);
  check(vkBindBufferMemory(context_.device, readback_, memory, 0), "vkBindBufferMemory");
  check(vkMapMemory(context_.device, memory, 0, VK_WHOLE_SIZE, 0, &mapping_), "vkMapMemory");
}

VkCommandBuffer VulkanRenderer::begin() {
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(context_.device, &one, &commands_), "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_, &info), "vkBeginCommandBuffer");
  return commands_;
}

void VulkanRenderer::draw(VkImage image, std::uint32_t frame, VkImageLayout layout) {
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = vulkan::format_of(image_desc.format),
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  const VkRenderingAttachmentInfo target{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = make<VkImageView>(vkCreateImageView, vkDestroyImageView, view),
      .imageLayout = layout,
      .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
      .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{0, 0}, {width, height}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &target};
  vkCmdBeginRendering(commands_, &rendering);
  for (const Rectangle& shape : picture(frame)) {
    VkClearAttachment fill{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
    std::ranges::copy(to_floats(shape.colour), fill.clearValue.color.float32);
    const VkOffset2D corner{static_cast<std::int32_t>(shape.x), static_cast<std::int32_t>(shape.y)};
    const VkClearRect area{{corner, {shape.width, shape.height}}, 0, 1};
    vkCmdClearAttachments(commands_, 1, &fill, 1, &area);
  }
  vkCmdEndRendering(commands_);
}

void VulkanRenderer::read(VkImage image, std::uint32_t frame, VkImageLayout layout) {
  const VkBufferImageCopy all{.bufferOffset = frame * image_desc.bytes(),
                              .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {width, height, 1}};
  vkCmdCopyImageToBuffer(commands_, image, layout, readback_, 1, &all);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                       0, nullptr, 0, nullptr);
}

void VulkanRenderer::submit(const vulkan::Semaphores& semaphores) {
  check(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
  const VkCommandBufferSubmitInfo commands{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = commands_};
  const VkSubmitInfo2 info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
      .waitSemaphoreInfoCount = static_cast<std::uint32_t>(semaphores.waits().size()),
      .pWaitSemaphoreInfos = semaphores.waits().data(),
      .commandBufferInfoCount = 1,
      .pCommandBufferInfos = &commands,
      .signalSemaphoreInfoCount = static_cast<std::uint32_t>(semaphores.signals().size()),
      .pSignalSemaphoreInfos = semaphores.signals().data()};
  check(vkQueueSubmit2(context_.queue, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit2");
}

void VulkanRenderer::check_frames(std::string_view route) const {
  check(vkQueueWaitIdle(context_.queue), "vkQueueWaitIdle");
  const std::size_t count = image_desc.extent.texels();
  for (std::uint32_t frame = 0; frame < frames; ++frame)
    check_inverted({static_cast<const Pixel*>(mapping_) + frame * count, count}, frame, route);
}

}  // namespace example
