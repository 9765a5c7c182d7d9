#include "vulkan/interop/images.hpp"

#include <utility>

namespace interopbench::vulkan {
namespace {

/// A barrier names both aspects of a depth-stencil image, but a view or a copy only one.
VkImageSubresourceRange without_stencil(VkImageSubresourceRange range) {
  range.aspectMask &= ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT};
  return range;
}

}  // namespace

VkImageSubresourceRange whole_range(const SurfaceDesc& desc) {
  const bool depth = info(desc.format).kind == ChannelKind::depth;
  VkImageAspectFlags aspects = depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  if (desc.format == Format::d24s8) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  return {aspects, 0, desc.levels, 0,
          desc.resource == Resource::texture3d ? VK_REMAINING_ARRAY_LAYERS : desc.layers()};
}

TransferLayout::TransferLayout(const Gpu& gpu, VkCommandBuffer commands, VkImage image,
                               const SurfaceDesc& desc, bool written)
    : gpu_(gpu),
      commands_(commands),
      barrier_{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
               nullptr,
               VK_ACCESS_MEMORY_WRITE_BIT,
               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
               VK_IMAGE_LAYOUT_GENERAL,
               written ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
               VK_QUEUE_FAMILY_IGNORED,
               VK_QUEUE_FAMILY_IGNORED,
               image,
               whole_range(desc)} {
  gpu.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                           nullptr, 0, nullptr, 1, &barrier_);
}

TransferLayout::~TransferLayout() {
  std::swap(barrier_.oldLayout, barrier_.newLayout);
  gpu_.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                            0, nullptr, 0, nullptr, 1, &barrier_);
}

void copy_levels(const Gpu& gpu, VkCommandBuffer commands, VkImage image, const SurfaceDesc& desc,
                 std::uint32_t levels, VkBuffer buffer, bool to_buffer) {
  const TransferLayout layout(gpu, commands, image, desc, !to_buffer);
  for (std::uint32_t level = 0; level < levels; ++level) {
    const Extent extent = desc.part_extent(level);
    const VkBufferImageCopy copy{desc.part_offset({0, level}),
                                 0,
                                 0,
                                 {without_stencil(whole_range(desc)).aspectMask, level, 0, desc.layers()},
                                 {},
                                 {extent.width, extent.height, extent.depth}};
    if (to_buffer) {
      gpu.vkCmdCopyImageToBuffer(commands, image, layout.get(), buffer, 1, &copy);
    } else {
      gpu.vkCmdCopyBufferToImage(commands, buffer, image, layout.get(), 1, &copy);
    }
  }
}

VkImageViewType view_type_of(Resource resource) {
  if (resource == Resource::texture3d) return VK_IMAGE_VIEW_TYPE_3D;
  return resource == Resource::texture2d ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
}

Owned<VkImageView> make_view(const Gpu& gpu, VkImage image, Format format, VkImageViewType type,
                             const VkImageSubresourceRange& range) {
  return create(gpu.device, gpu.vkCreateImageView, gpu.vkDestroyImageView,
                {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 nullptr,
                 0,
                 image,
                 type,
                 format_of(format),
                 {},
                 without_stencil(range)},
                "vkCreateImageView");
}

Owned<VkSampler> make_sampler(const Gpu& gpu) {
  VkSamplerCreateInfo sampler{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  sampler.addressModeU = sampler.addressModeV = sampler.addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  sampler.maxLod = VK_LOD_CLAMP_NONE;
  return create(gpu.device, gpu.vkCreateSampler, gpu.vkDestroySampler, sampler, "vkCreateSampler");
}

}  // namespace interopbench::vulkan
