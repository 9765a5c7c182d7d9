#include "vulkan/interop/queue_storage.hpp"

namespace interopbench::vulkan {

QueueStorage::QueueStorage(Gpu& gpu, const SurfaceDesc& desc, Purpose purpose)
    : gpu_(gpu), object_(gpu, desc, purpose) {
  if (desc.resource == Resource::buffer) {
    const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                          object_.buffer()};
    const VkDeviceAddress address = gpu.vkGetBufferDeviceAddress(gpu.device, &query);
    levels_.push_back(View::linear(reinterpret_cast<const void*>(address), desc.format, desc.extent));
    return;
  }
  VkImageSubresourceRange range = whole_range(desc);
  range.levelCount = 1;
  for (; range.baseMipLevel < desc.levels; ++range.baseMipLevel) {
    View& view = levels_.emplace_back();
    view.handle = add_view(range, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    view.extent = desc.part_extent(range.baseMipLevel);
    view.texel_bytes = info(desc.format).texel_bytes;
    view.layout = desc.resource == Resource::texture2d   ? Layout::surface2d
                  : desc.resource == Resource::texture3d ? Layout::surface3d
                                                         : Layout::layered;
  }
}

std::uint64_t QueueStorage::add_view(const VkImageSubresourceRange& range, VkDescriptorType type) {
  const SurfaceDesc& desc = object_.desc();
  image_views_.push_back(make_view(gpu_, object_.image(), desc.format, view_type_of(desc.resource), range));
  const VkImageViewHandleInfoNVX query{VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX, nullptr,
                                       image_views_.back().get(), type, sampler_.get()};
  return gpu_.vkGetImageViewHandleNVX(gpu_.device, &query);
}

View QueueStorage::view(Part part) {
  View view = levels_.at(part.level);
  view.layer = part.layer;
  return view;
}

unsigned long long QueueStorage::texture() {
  if (object_.desc().resource == Resource::buffer) return Storage::texture();
  if (!sampler_) {
    sampler_ = make_sampler(gpu_);
    VkImageSubresourceRange range = whole_range(object_.desc());
    range.levelCount = 1;
    texture_ = add_view(range, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
  }
  return texture_;
}

ChannelLayout QueueStorage::channel_layout() {
  return object_.desc().resource == Resource::buffer ? ChannelLayout{}
                                                     : channel_layout_for(object_.desc().format);
}

}  // namespace interopbench::vulkan
