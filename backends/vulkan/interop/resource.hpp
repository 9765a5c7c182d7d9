#pragma once

#include "interopbench/route/external.hpp"
#include "vulkan/interop/export.hpp"
#include "vulkan/interop/gpu.hpp"

namespace interopbench::vulkan {

enum class Purpose : std::uint8_t {
  graphics,
  transfer_on_host,
  exported,
  exported_to_gl,
  kernels,  ///< Launched in the queue.
  kernels_on_host,
};

[[nodiscard]] Refusal why_not(const Gpu& gpu, const SurfaceDesc& desc, Purpose purpose);

/// A buffer or an image with a dedicated allocation. An image starts in the general layout, and anything
/// exported starts as released to the external queue family.
class Object {
 public:
  Object(Gpu& gpu, const SurfaceDesc& desc, Purpose purpose);

  [[nodiscard]] const SurfaceDesc& desc() const noexcept { return desc_; }
  [[nodiscard]] VkBuffer buffer() const noexcept { return buffer_.get(); }
  [[nodiscard]] VkImage image() const noexcept { return image_.get(); }
  [[nodiscard]] std::uint64_t native_handle() const noexcept {
    return buffer_ ? reinterpret_cast<std::uint64_t>(buffer()) : reinterpret_cast<std::uint64_t>(image());
  }
  /// Null unless it is on the host.
  [[nodiscard]] std::byte* mapping() const noexcept { return mapping_; }

  /// Once for each importer.
  [[nodiscard]] ExportedMemory export_memory();

 private:
  void allocate(const VkMemoryRequirements& requirements, Purpose purpose);

  Gpu& gpu_;
  SurfaceDesc desc_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  Owned<VkImage> image_;
  Exporter exporter_;
  VkDeviceSize bytes_ = 0;
  bool colour_target_ = false;
  std::byte* mapping_ = nullptr;
};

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
