#pragma once

#include <array>
#include <map>

#include "vulkan/interop/resource.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::vulkan {

/// When each kind of barrier was last recorded. A barrier orders all memory, so one can serve many surfaces.
struct BarrierLog {
  std::uint64_t accesses = 0;  ///< The clock: it counts the accesses to shared surfaces.
  std::array<std::array<std::uint64_t, 8>, 8> last = {};  ///< By the Work before it and the Work after it.
};

/// A buffer or image with the views that passes need of it, each made on first use.
class VulkanResource final : public harness::GraphicsResource {
 public:
  VulkanResource(Gpu& gpu, const SurfaceDesc& desc);
  VulkanResource(const Gpu& gpu, const SharedSurface& surface, BarrierLog& barriers);

  [[nodiscard]] VkImage image() const noexcept { return image_; }
  [[nodiscard]] VkBuffer buffer() const noexcept { return buffer_; }
  [[nodiscard]] VkImageView sampled_view();
  /// The layer may be a slice of a 3D image.
  [[nodiscard]] VkImageView target_view(Part part);
  [[nodiscard]] VkBufferView texel_view();
  /// For a buffer: a private 2D image of its format and size, to convert through.
  [[nodiscard]] VulkanResource& conversion_image(Gpu& gpu);

  /// Records the barrier, if any, that this resource needs before `work` reads or writes it. Writes of rising
  /// `piece` numbers touch different texels and need none between them.
  void before_read(VkCommandBuffer commands, Work work);
  void before_write(VkCommandBuffer commands, Work work, std::uint64_t piece = 0);

 private:
  void forget_earlier_uses();
  void barrier(VkCommandBuffer commands, Work from, Work to);

  const Gpu& gpu_;
  std::optional<Object> owned_;
  const SharedSurface* surface_ = nullptr;
  BarrierLog* barriers_ = nullptr;
  VkImage image_;
  VkBuffer buffer_;
  Owned<VkImageView> sampled_view_;
  Owned<VkBufferView> texel_view_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Owned<VkImageView>> target_views_;
  std::unique_ptr<VulkanResource> conversion_image_;

  std::uint64_t known_use_ = 0;
  std::uint64_t last_access_ = 0;
  Work writer_ = Work::none;
  Work readers_ = Work::none;  ///< Those since the last write, all of which have seen it.
  std::uint64_t last_piece_ = 0;
};

}  // namespace interopbench::vulkan
