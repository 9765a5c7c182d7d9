#pragma once

#include "vulkan/interop/resource.hpp"

namespace interopbench::vulkan {

/// A buffer or image as kernels in the queue reach it: by its device address, or by the handles of its views.
class QueueStorage final : public Storage {
 public:
  QueueStorage(Gpu& gpu, const SurfaceDesc& desc, Purpose purpose);

  [[nodiscard]] std::uint64_t native_handle() const noexcept { return object_.native_handle(); }

  View view(Part part) override;
  unsigned long long texture() override;
  ChannelLayout channel_layout() override;
  std::byte* host() override { return object_.mapping(); }

 private:
  std::uint64_t add_view(const VkImageSubresourceRange& range, VkDescriptorType type);

  const Gpu& gpu_;
  Object object_;
  Owned<VkSampler> sampler_;
  std::vector<Owned<VkImageView>> image_views_;
  std::vector<View> levels_;
  std::uint64_t texture_ = 0;
};

}  // namespace interopbench::vulkan
