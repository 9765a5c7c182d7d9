#include <algorithm>

#include "vulkan/interop/queue_device.hpp"

namespace interopbench::vulkan {
namespace {

/// NVIDIA's driver 580 hands out the function without offering its extension, so that alone proves nothing.
bool has_descriptor_heaps(const Gpu& gpu) {
  const auto offered = enumerate<VkExtensionProperties>(gpu.vkEnumerateDeviceExtensionProperties,
                                                        gpu.physical_device, nullptr);
  const auto is_it = [](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == "VK_EXT_descriptor_heap";
  };
  return std::any_of(offered.begin(), offered.end(), is_it) &&
         gpu.vkGetDeviceProcAddr(gpu.device, "vkCmdBindResourceHeapEXT") != nullptr;
}

class InQueueDevice final : public QueueDevice {
 public:
  explicit InQueueDevice(const Context& context) : QueueDevice(context, Route::in_queue) {
    // A kernel's handles index the driver's own table of descriptors, which a bound heap replaces.
    if (!has_descriptor_heaps(gpu_)) return;
    throw Error(ErrorKind::unsupported,
                "the device has descriptor heaps enabled, and kernels would read the wrong images in a "
                "command buffer that binds a heap: use vulkan/async-compute");
  }

 private:
  [[nodiscard]] bool shares_graphics_queue() const override { return true; }
  VkCommandBuffer kernel_commands() override { return commands(); }
  std::uint64_t end_submit() override { return uses(); }

  void begin_compute(Surfaces surfaces, std::uint64_t /*after_use*/) override {
    barrier(earlier_stages(surfaces), kernel_stage);
  }
  void end_compute(Surfaces /*surfaces*/, std::uint64_t /*release*/) override {}
  void begin_graphics(Surfaces surfaces, Work work, std::uint64_t /*after_release*/) override {
    barrier(earlier_stages(surfaces), use_stages(work));
  }
  void end_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t /*use*/) override {
    restore_layouts(surfaces);
  }

  static VkPipelineStageFlags earlier_stages(Surfaces surfaces) {
    Work work = Work::compute;
    for (const SharedSurface* surface : surfaces) work = work | surface->last_work();
    return stages_of(work);
  }

  void barrier(VkPipelineStageFlags from, VkPipelineStageFlags to) {
    gpu_.barrier(commands(), from, to);
    if ((to & (kernel_stage | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)) != 0) launched_since_barrier_ = false;
  }

  void wait() override { gpu_.wait_idle(); }

  void run_now(const std::function<void()>& enqueue) override {
    struct Restore {
      InQueueDevice& device;
      VkCommandBuffer commands;
      ~Restore() {
        device.commands_ = commands;
        device.launched_since_barrier_ = true;
      }
    } const restore{*this, commands_};
    gpu_.run_now([&](VkCommandBuffer setup) {
      commands_ = setup;
      launched_since_barrier_ = true;
      enqueue();
    });
  }
};

}  // namespace

std::shared_ptr<Device> make_in_queue_device(const Context& context) {
  return std::make_shared<InQueueDevice>(context);
}

}  // namespace interopbench::vulkan
