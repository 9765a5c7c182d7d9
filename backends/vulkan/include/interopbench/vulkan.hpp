#pragma once

// Sharing between Vulkan 1.2 and CUDA, on your device and queue. No Vulkan symbol is linked: functions come
// from your vkGetInstanceProcAddr.
//
// A frame records into one command buffer and has one submit, both yours:
//
//   vulkan::record_into(*device, commands);
//   { Lease lease = device->acquire({surface}); /* kernels */ }
//   { Use use = device->use({surface}); /* your commands */ }
//   vkEndCommandBuffer(commands);
//   VkSubmitInfo submit = vulkan::take_semaphores(*device).submit_info(&commands);
//   vkQueueSubmit(queue, 1, &submit, fence);
//
// A use records barriers at both ends, so it begins and ends outside a render pass. Images are in
// VK_IMAGE_LAYOUT_GENERAL at both ends, unless you name other layouts. Except on vulkan/in-queue, a use must
// have been submitted before its surfaces are acquired. Any call on the device may use the queues, chiefly to
// create and destroy surfaces, so no other thread may use them at that time.

#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "interopbench/cuda_device.hpp"
#include "interopbench/device.hpp"

namespace interopbench::vulkan {

enum class Route : std::uint8_t {
  timeline,   ///< Exported memory and two timeline semaphores.
  binary,     ///< Exported memory and a pool of binary semaphores.
  host_sync,  ///< Exported memory; the CPU waits between the two sides.
  /// Kernels run from their PTX inside your command buffer, with no hand-off. It rests on experimental NVX
  /// extensions. Ordinary CUDA code gets there through a Capture.
  in_queue,
  staged,  ///< A copy through host memory, which works with any Vulkan driver.
  /// Kernels run as on `in_queue`, but in a second queue. With a ring of two surfaces, the next frame's
  /// kernels run beside this frame's draws.
  async_compute,
};

/// Such as "vulkan/timeline".
[[nodiscard]] std::string_view name(Route route) noexcept;

/// The device extensions to enable. Also enable the feature `timelineSemaphore`, except for `in_queue`,
/// and `bufferDeviceAddress` for `in_queue` and `async_compute`.
[[nodiscard]] std::span<const char* const> required_extensions(Route route) noexcept;

/// Your handles. They stay yours and must outlive the Device and its surfaces.
struct Context {
  PFN_vkGetInstanceProcAddr get_proc = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
  /// For `async_compute`: another queue that can compute, best of a family that cannot draw.
  VkQueue compute_queue = VK_NULL_HANDLE;
  std::uint32_t compute_queue_family = 0;
  /// Whatever keeps the handles valid, if anything. A Device holds it for as long as it lives.
  std::shared_ptr<void> owner = {};
};

/// `compute` is on the same GPU, or for `staged` anywhere. `in_queue` and `async_compute` need none.
[[nodiscard]] std::shared_ptr<Device> make_device(const Context& context, Route route,
                                                  std::shared_ptr<StreamCompute> compute = nullptr);

/// What one submit waits for and signals. Add semaphores of your own as needed.
class Semaphores {
 public:
  /// A binary semaphore ignores the value. `stages` are those that wait.
  void add_wait(VkSemaphore semaphore, std::uint64_t value = 0,
                VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  void add_signal(VkSemaphore semaphore, std::uint64_t value = 0);
  void clear() noexcept;

  /// For vkQueueSubmit. It points into this object and to `commands`.
  [[nodiscard]] VkSubmitInfo submit_info(const VkCommandBuffer* commands, std::uint32_t count = 1);
  /// For vkQueueSubmit2, or for a render graph that merges them with its own.
  [[nodiscard]] std::span<const VkSemaphoreSubmitInfoKHR> waits() const noexcept { return waits_; }
  [[nodiscard]] std::span<const VkSemaphoreSubmitInfoKHR> signals() const noexcept;

 private:
  friend class Submits;

  std::vector<VkSemaphoreSubmitInfoKHR> waits_, signals_;
  std::vector<VkSemaphore> handles_;
  std::vector<std::uint64_t> values_;
  std::vector<VkPipelineStageFlags> stages_;
  VkTimelineSemaphoreSubmitInfo timeline_{};
  /// Reading the signals, of this object or of a copy, raises `*last_read_` to `number_`.
  std::shared_ptr<std::uint64_t> last_read_;
  std::uint64_t number_ = 0;
};

/// The command buffer that uses, and on vulkan/in-queue leases and kernels too, record into from now until
/// `take_semaphores`. It is in the recording state.
void record_into(Device& device, VkCommandBuffer commands);

/// The semaphores for the submit of that command buffer, valid until the next call. Read them at once, with
/// `submit_info` or with `waits` and `signals`: a submit whose signals were never read counts as dropped. It
/// must then follow before the next `acquire`, since CUDA will wait for it.
[[nodiscard]] Semaphores& take_semaphores(Device& device);

/// On vulkan/async-compute the library records kernels into command buffers of its own, and each release
/// submits them. From this call until `take_kernel_semaphores`, leases and kernels record into yours instead.
void record_kernels_into(Device& device, VkCommandBuffer commands);
/// The semaphores for your submit of that command buffer to the compute queue. Take and read them before you
/// use the surfaces that it released.
[[nodiscard]] Semaphores& take_kernel_semaphores(Device& device);

/// A surface in a use, with the layouts that your commands have its image in.
struct SurfaceUse {
  SharedSurface* surface = nullptr;
  VkImageLayout first_layout = VK_IMAGE_LAYOUT_GENERAL;  ///< What the use's beginning changes it to.
  VkImageLayout last_layout = first_layout;              ///< What your commands leave it in.
};

/// Device::use, for a pass that touches the surfaces only in `stages`. Only those stages wait for CUDA.
[[nodiscard]] Use use(Device& device, std::span<const SurfaceUse> surfaces, VkPipelineStageFlags stages);

/// Flags for what you do with a surface. The route adds those that it needs.
struct Usage {
  VkImageUsageFlags image = 0;  ///< Zero is every usage that the format allows.
  VkImageCreateFlags image_flags = 0;
  VkBufferUsageFlags buffer = 0;  ///< Beyond transfers and storage, texel, vertex and index buffers.
};

/// Device::create, with your flags.
[[nodiscard]] Surface create(Device& device, const SurfaceDesc& desc, const Usage& usage);

/// An allocation of yours, made with VkExportMemoryAllocateInfo for the platform's opaque handle type.
struct ExportableMemory {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize bytes = 0;   ///< The whole allocationSize.
  VkDeviceSize offset = 0;  ///< Where the image or buffer is bound.
  bool dedicated = false;   ///< Whether it was made with VkMemoryDedicatedAllocateInfo.
  /// A descriptor or NT handle that you have exported already; it stays yours. Windows allows one export of
  /// an allocation, so pass it there if you adopt several objects in one.
  std::optional<std::intptr_t> handle = {};
};

/// An optimally tiled image or a buffer of yours, idle and owned by the Context's queue family. For
/// vulkan/async-compute on two families, make it with VK_SHARING_MODE_CONCURRENT for both.
struct ExistingObject {
  VkImage image = VK_NULL_HANDLE;
  VkBuffer buffer = VK_NULL_HANDLE;
  Usage usage = {};  ///< What it was made with.
  VkImageLayout layout =
      VK_IMAGE_LAYOUT_UNDEFINED;  ///< Its present one. Any other than this keeps the texels.
  ExportableMemory memory = {};   ///< For `timeline`, `binary` and `host_sync`.
};

/// Shares an object that stays yours and must outlive the surface. When the surface goes, an image is left in
/// VK_IMAGE_LAYOUT_GENERAL, with your queue family.
[[nodiscard]] Surface adopt(Device& device, const ExistingObject& object, const SurfaceDesc& desc);

[[nodiscard]] inline VkImage image_of(const SharedSurface& surface) noexcept {
  return surface.desc().resource == Resource::buffer ? VK_NULL_HANDLE
                                                     : reinterpret_cast<VkImage>(surface.native_handle());
}
[[nodiscard]] inline VkBuffer buffer_of(const SharedSurface& surface) noexcept {
  return surface.desc().resource == Resource::buffer ? reinterpret_cast<VkBuffer>(surface.native_handle())
                                                     : VK_NULL_HANDLE;
}
/// VK_FORMAT_UNDEFINED where Vulkan images have no such format.
[[nodiscard]] VkFormat format_of(Format format) noexcept;

// For programs that have no Vulkan of their own.

struct PhysicalDevice {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  Uuid uuid{};
  std::string driver;
};

/// The first one also makes an instance that is never destroyed, which keeps the driver loaded. NVIDIA's
/// otherwise takes the process's EGL contexts with it, and fails to load again after some dozens of times.
class OwnedInstance {
 public:
  /// `next` extends VkInstanceCreateInfo.
  explicit OwnedInstance(PFN_vkGetInstanceProcAddr get_proc, std::span<const char* const> extensions = {},
                         std::span<const char* const> layers = {}, const void* next = nullptr);

  [[nodiscard]] VkInstance get() const noexcept { return instance_.get(); }
  /// Those with Vulkan 1.2 or later.
  [[nodiscard]] std::vector<PhysicalDevice> physical_devices() const;
  /// Throws Error (unavailable) if there is none.
  [[nodiscard]] PhysicalDevice find(const Uuid& uuid) const;

 private:
  friend class OwnedDevice;
  [[nodiscard]] VkInstance require() const;

  PFN_vkGetInstanceProcAddr get_proc_;
  std::shared_ptr<VkInstance_T> instance_;
};

/// A device with one graphics and compute queue, and what `route` needs. The VkDevice and its instance
/// last until every Context and Device that came from it has gone too.
class OwnedDevice {
 public:
  /// `features` is a chain of further feature structures. Throws Error (unsupported), naming the extensions
  /// that the driver lacks.
  OwnedDevice(const OwnedInstance& instance, const PhysicalDevice& physical_device, Route route,
              std::span<const char* const> extensions = {}, void* features = nullptr);

  OwnedDevice(OwnedDevice&& other) noexcept : context_(std::exchange(other.context_, {})) {}
  OwnedDevice& operator=(OwnedDevice&& other) noexcept {
    context_ = std::exchange(other.context_, {});
    return *this;
  }

  [[nodiscard]] const Context& context() const noexcept { return context_; }

 private:
  Context context_;
};

}  // namespace interopbench::vulkan
