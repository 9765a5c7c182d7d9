#pragma once

#include <map>
#include <set>

#include "vulkan/interop/resource.hpp"

namespace interopbench::vulkan {

/// The buffers and images that one device's kernels can reach. See KernelQueue for aliases.
struct AddressBook {
  struct Range {
    std::uint64_t bytes;
    std::uint64_t queue_address;
  };

  /// By first address, of the buffers and of their aliases. A buffer that was adopted twice stands twice.
  std::multimap<std::uint64_t, Range> ranges;
  /// Those of the images' views, each with whether it is a texture object.
  std::multiset<std::pair<std::uint64_t, bool>> handles;
  std::uint64_t buffers_destroyed = 0;
  bool shows_aliases = false;

  /// A range includes the address just past its end, as an iterator's does.
  [[nodiscard]] std::uint64_t queue_address(std::uint64_t address) const;
};

/// A buffer or image as kernels in the queue reach it: by its device address, or by the handles of its views.
class QueueStorage final : public Storage {
 public:
  /// `owner` keeps `gpu` and `addresses` alive.
  QueueStorage(std::shared_ptr<void> owner, Gpu& gpu, AddressBook& addresses, const SurfaceDesc& desc,
               Purpose purpose, const Origin& origin = {});
  ~QueueStorage() override;

  [[nodiscard]] const Object& object() const noexcept { return object_; }

  View view(Part part) override;
  unsigned long long texture() override;
  ChannelLayout channel_layout() override;
  std::byte* host() override { return object_.mapping(); }

 private:
  std::uint64_t add_view(const VkImageSubresourceRange& range, VkDescriptorType type);
  void list(std::uint64_t address);

  std::shared_ptr<void> owner_;
  const Gpu& gpu_;
  AddressBook& addresses_;
  Object object_;
  std::unique_ptr<Storage> alias_;
  std::vector<decltype(AddressBook::ranges)::iterator> listed_;
  std::vector<decltype(AddressBook::handles)::iterator> listed_handles_;
  Owned<VkSampler> sampler_;
  std::vector<Owned<VkImageView>> image_views_;
  std::vector<View> levels_;
  std::uint64_t texture_ = 0;
};

}  // namespace interopbench::vulkan
