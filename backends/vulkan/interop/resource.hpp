#pragma once

#include "route/external.hpp"
#include "vulkan/interop/export.hpp"
#include "vulkan/interop/images.hpp"

namespace interopbench::vulkan {

enum class Purpose : std::uint8_t {
  graphics,
  transfer_on_host,
  exported,
  exported_to_gl,
  kernels,  ///< Launched in the queue.
  kernels_on_host,
};

[[nodiscard]] Refusal why_not(const Gpu& gpu, const SurfaceDesc& desc, Purpose purpose,
                              const Usage& usage = {});

/// What the caller asked for beyond a description.
struct Origin {
  Usage usage = {};
  const ExistingObject* existing = nullptr;  ///< Null for a new object.
};

/// A buffer or an image: the caller's, or a new one with a dedicated allocation. An image starts in the
/// general layout, and anything exported starts as released to the external queue family.
class Object {
 public:
  Object(Gpu& gpu, const SurfaceDesc& desc, Purpose purpose, const Origin& origin = {});
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object();

  [[nodiscard]] const SurfaceDesc& desc() const noexcept { return desc_; }
  [[nodiscard]] VkBuffer buffer() const noexcept { return buffer_; }
  [[nodiscard]] VkImage image() const noexcept { return image_; }
  [[nodiscard]] std::uint64_t native_handle() const noexcept {
    return buffer_ != VK_NULL_HANDLE ? reinterpret_cast<std::uint64_t>(buffer())
                                     : reinterpret_cast<std::uint64_t>(image());
  }
  /// Null unless it is on the host.
  [[nodiscard]] std::byte* mapping() const noexcept { return mapping_; }

  [[nodiscard]] bool is_exportable() const noexcept { return memory_.memory != VK_NULL_HANDLE; }
  /// Once for each importer.
  [[nodiscard]] ExportedMemory export_memory();

 private:
  void make(Purpose purpose, const Usage& usage);
  void take(Purpose purpose, const ExistingObject& existing);
  void allocate(Purpose purpose, bool exported, bool addressable);
  [[nodiscard]] VkMemoryRequirements requirements() const;
  /// Blocks until it is in the general layout, with the family `to`.
  void hand_over(VkImageLayout layout, std::uint32_t from, std::uint32_t to);

  Gpu& gpu_;
  SurfaceDesc desc_;
  Owned<VkDeviceMemory> owned_memory_;
  Owned<VkBuffer> owned_buffer_;
  Owned<VkImage> owned_image_;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkImage image_ = VK_NULL_HANDLE;
  ExportableMemory memory_;
  Exporter exporter_;
  bool returns_ownership_ = false;
  bool colour_target_ = false;
  std::byte* mapping_ = nullptr;
};

}  // namespace interopbench::vulkan
