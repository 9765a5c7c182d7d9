#pragma once

// Views, layouts and copies of images.

#include "vulkan/interop/gpu.hpp"

namespace interopbench::vulkan {

[[nodiscard]] VkImageSubresourceRange whole_range(const SurfaceDesc& desc);

/// Keeps an image in a transfer layout while it lives; before and after, the image is in the general one.
class TransferLayout {
 public:
  TransferLayout(const Gpu& gpu, VkCommandBuffer commands, VkImage image, const SurfaceDesc& desc,
                 bool written);
  TransferLayout(const TransferLayout&) = delete;
  TransferLayout& operator=(const TransferLayout&) = delete;
  ~TransferLayout();

  [[nodiscard]] VkImageLayout get() const noexcept { return barrier_.newLayout; }

 private:
  const Gpu& gpu_;
  VkCommandBuffer commands_;
  VkImageMemoryBarrier barrier_;
};

/// Between the first `levels` of an image and a buffer in which the parts lie as SurfaceDesc::part_offset
/// says.
void copy_levels(const Gpu& gpu, VkCommandBuffer commands, VkImage image, const SurfaceDesc& desc,
                 std::uint32_t levels, VkBuffer buffer, bool to_buffer);

/// A cube is viewed as an array of its faces.
[[nodiscard]] VkImageViewType view_type_of(Resource resource);
[[nodiscard]] Owned<VkImageView> make_view(const Gpu& gpu, VkImage image, Format format, VkImageViewType type,
                                           const VkImageSubresourceRange& range);
/// Nearest texel, clamped to the edge.
[[nodiscard]] Owned<VkSampler> make_sampler(const Gpu& gpu);

}  // namespace interopbench::vulkan
