#include "vulkan/passes/graphics_resource.hpp"

namespace interopbench::vulkan {

VulkanResource::VulkanResource(Gpu& gpu, const SurfaceDesc& desc)
    : GraphicsResource(desc),
      gpu_(gpu),
      owned_(std::in_place, gpu, desc, Purpose::graphics),
      image_(owned_->image()),
      buffer_(owned_->buffer()) {}

VulkanResource::VulkanResource(const Gpu& gpu, const SharedSurface& surface, BarrierLog& barriers)
    : GraphicsResource(surface.desc()),
      gpu_(gpu),
      surface_(&surface),
      barriers_(&barriers),
      image_(image_of(surface)),
      buffer_(buffer_of(surface)) {}

VkImageView VulkanResource::sampled_view() {
  if (!sampled_view_)
    sampled_view_ =
        make_view(gpu_, image_, desc().format, view_type_of(desc().resource), whole_range(desc()));
  return sampled_view_.get();
}

VkImageView VulkanResource::target_view(Part part) {
  Owned<VkImageView>& view = target_views_[{part.layer, part.level}];
  if (!view) {
    view = make_view(gpu_, image_, desc().format, VK_IMAGE_VIEW_TYPE_2D,
                     {whole_range(desc()).aspectMask, part.level, 1, part.layer, 1});
  }
  return view.get();
}

VkBufferView VulkanResource::texel_view() {
  if (!texel_view_) {
    texel_view_ = create(gpu_.device, vkCreateBufferView, vkDestroyBufferView,
                         {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, buffer_,
                          format_of(desc().format), 0, desc().bytes()},
                         "vkCreateBufferView");
  }
  return texel_view_.get();
}

VulkanResource& VulkanResource::conversion_image(Gpu& gpu) {
  if (!conversion_image_) {
    conversion_image_ =
        std::make_unique<VulkanResource>(gpu, SurfaceDesc{Resource::texture2d, desc().format, desc().extent});
  }
  return *conversion_image_;
}

/// Each use of a shared surface begins with a barrier of the library's own.
void VulkanResource::forget_earlier_uses() {
  if (surface_ == nullptr || surface_->last_use() == known_use_) return;
  known_use_ = surface_->last_use();
  writer_ = readers_ = Work::none;
}

void VulkanResource::barrier(VkCommandBuffer commands, Work from, Work to) {
  if (from == Work::none) return;
  // A baseline holds its surfaces in one long use. With a barrier for each of them in each frame, where a
  // real frame has one for all, graphics alone would take longer than the whole frame.
  if (barriers_ != nullptr) {
    std::uint64_t& last = barriers_->last.at(static_cast<std::size_t>(from)).at(static_cast<std::size_t>(to));
    if (last >= last_access_) return;
    last = barriers_->accesses;
  }
  gpu_.barrier(commands, stages_of(from), stages_of(to));
}

void VulkanResource::before_read(VkCommandBuffer commands, Work work) {
  forget_earlier_uses();
  if (!includes(readers_, work)) barrier(commands, writer_, work);
  readers_ = readers_ | work;
  if (barriers_ != nullptr) last_access_ = ++barriers_->accesses;
}

void VulkanResource::before_write(VkCommandBuffer commands, Work work, std::uint64_t piece) {
  forget_earlier_uses();
  const bool next_piece = writer_ == work && readers_ == Work::none && piece > last_piece_;
  if (!next_piece) barrier(commands, writer_ | readers_, work);
  writer_ = work;
  readers_ = Work::none;
  last_piece_ = piece;
  if (barriers_ != nullptr) last_access_ = ++barriers_->accesses;
}

}  // namespace interopbench::vulkan
