#include "vulkan/interop/queue_storage.hpp"

namespace interopbench::vulkan {

std::uint64_t AddressBook::queue_address(std::uint64_t address) const {
  auto range = ranges.upper_bound(address);
  if (range == ranges.begin()) return 0;
  const std::uint64_t offset = address - (--range)->first;
  return offset <= range->second.bytes ? range->second.queue_address + offset : 0;
}

QueueStorage::QueueStorage(std::shared_ptr<void> owner, Gpu& gpu, AddressBook& addresses,
                           const SurfaceDesc& desc, Purpose purpose, const Origin& origin)
    : owner_(std::move(owner)), gpu_(gpu), addresses_(addresses), object_(gpu, desc, purpose, origin) {
  if (desc.resource == Resource::buffer) {
    const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                          object_.buffer()};
    const VkDeviceAddress address = gpu.vkGetBufferDeviceAddress(gpu.device, &query);
    levels_.push_back(View::linear(reinterpret_cast<const void*>(address), desc.format, desc.extent));
    list(address);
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

QueueStorage::~QueueStorage() {
  for (const auto& range : listed_) addresses_.ranges.erase(range);
  for (const auto& handle : listed_handles_) addresses_.handles.erase(handle);
  if (!listed_.empty()) ++addresses_.buffers_destroyed;
}

void QueueStorage::list(std::uint64_t address) {
  listed_.reserve(2);
  listed_.push_back(addresses_.ranges.insert({address, {object_.desc().bytes(), levels_.front().handle}}));
}

std::uint64_t QueueStorage::add_view(const VkImageSubresourceRange& range, VkDescriptorType type) {
  const SurfaceDesc& desc = object_.desc();
  image_views_.push_back(make_view(gpu_, object_.image(), desc.format, view_type_of(desc.resource), range));
  const VkImageViewHandleInfoNVX query{VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX, nullptr,
                                       image_views_.back().get(), type, sampler_.get()};
  const std::uint64_t handle = gpu_.vkGetImageViewHandleNVX(gpu_.device, &query);
  listed_handles_.push_back(addresses_.handles.emplace(handle, type != VK_DESCRIPTOR_TYPE_STORAGE_IMAGE));
  return handle;
}

View QueueStorage::view(Part part) {
  if (addresses_.shows_aliases && object_.is_exportable()) {
    if (!alias_) {
      alias_ = import_memory(object_.export_memory(), object_.desc());
      list(alias_->view().handle);
    }
    return alias_->view();
  }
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
