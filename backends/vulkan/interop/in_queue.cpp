#include <array>
#include <utility>

#include "vulkan/interop/queue_storage.hpp"
#include "vulkan/interop/recording.hpp"

namespace interopbench::vulkan {
namespace {

constexpr VkPipelineStageFlags kernel_stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;

/// From PTX alone: precompiled code loads too, but its texture fetches then ignore the sampler.
class PtxModule final : public Module {
 public:
  PtxModule(const Gpu& gpu, std::span<const unsigned char> ptx) : gpu_(gpu) {
    if (ptx.empty())
      throw Error(ErrorKind::unavailable,
                  "the module has no PTX: build it with the CUDA toolkit (nvcc --ptx)");
    const VkCuModuleCreateInfoNVX info{VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX, nullptr, ptx.size() + 1,
                                       ptx.data()};
    VkCuModuleNVX module = VK_NULL_HANDLE;
    if (const VkResult result = gpu.vkCreateCuModuleNVX(gpu.device, &info, nullptr, &module);
        result != VK_SUCCESS) {
      throw Error(ErrorKind::unavailable, "the driver rejects the kernels' PTX (VkResult " +
                                              std::to_string(result) +
                                              "), as it does when the CUDA toolkit is newer than it: update "
                                              "the driver, or build with an older toolkit");
    }
    module_ = Owned<VkCuModuleNVX>(module, {gpu.device, gpu.vkDestroyCuModuleNVX});
  }

 private:
  const void* find(const std::string& name) override {
    functions_.push_back(
        create(gpu_.device, gpu_.vkCreateCuFunctionNVX, gpu_.vkDestroyCuFunctionNVX,
               {VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX, nullptr, module_.get(), name.c_str()},
               ("vkCreateCuFunctionNVX for " + name).c_str()));
    return functions_.back().get();
  }

  const Gpu& gpu_;
  Owned<VkCuModuleNVX> module_;
  std::vector<Owned<VkCuFunctionNVX>> functions_;
};

class QueueSurface final : public SharedSurface {
 public:
  QueueSurface(Gpu& gpu, const SurfaceDesc& desc)
      : SharedSurface(desc), storage_(gpu, desc, Purpose::kernels) {}
  [[nodiscard]] std::uint64_t native_handle() const noexcept override { return storage_.native_handle(); }

 private:
  Storage& storage() override { return storage_; }
  void reconnect() override {
    throw Error(ErrorKind::unsupported, "a surface in the Vulkan queue has no registration to make again");
  }

  QueueStorage storage_;
};

/// The device is its own Compute, since both record into one command buffer and share its barriers.
class InQueueDevice final : public Device, public Recording, private Compute {
 public:
  explicit InQueueDevice(const Context& context)
      : Device(name(Route::in_queue)),
        Recording(context, Route::in_queue),
        timestamps_(
            vulkan::create(gpu_.device, gpu_.vkCreateQueryPool, gpu_.vkDestroyQueryPool,
                           {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2},
                           "vkCreateQueryPool")) {}

  Compute& compute() override { return *this; }

 private:
  Refusal why_not_here(const SurfaceDesc& desc) override {
    return vulkan::why_not(gpu_, desc, Purpose::kernels);
  }
  std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) override {
    return std::make_unique<QueueSurface>(gpu_, desc);
  }

  void begin_compute(Surfaces surfaces, std::uint64_t /*after_use*/) override {
    barrier(earlier_stages(surfaces), kernel_stage);
  }
  void end_compute(Surfaces /*surfaces*/, std::uint64_t /*release*/) override {}
  void begin_graphics(Surfaces surfaces, Work work, std::uint64_t /*after_release*/) override {
    barrier(earlier_stages(surfaces), stages_of(work));
  }
  void drain(SharedSurface& /*surface*/) override { wait(); }

  static VkPipelineStageFlags earlier_stages(Surfaces surfaces) {
    Work work = Work::compute;
    for (const SharedSurface* surface : surfaces) work = work | surface->last_work();
    return stages_of(work);
  }

  void barrier(VkPipelineStageFlags from, VkPipelineStageFlags to) {
    gpu_.barrier(commands(), from, to);
    if ((to & (kernel_stage | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)) != 0) launched_since_barrier_ = false;
  }

  [[nodiscard]] ComputeKind kind() const override { return ComputeKind::vulkan_queue; }

  std::uint64_t free_bytes() override {
    // Every driver that has the NVX extensions reports a budget.
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &budget};
    gpu_.vkGetPhysicalDeviceMemoryProperties2(gpu_.physical_device, &memory);
    for (std::uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; ++i) {
      if ((memory.memoryProperties.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0) continue;
      return budget.heapBudget[i] > budget.heapUsage[i] ? budget.heapBudget[i] - budget.heapUsage[i] : 0;
    }
    return 0;
  }

  std::unique_ptr<Storage> allocate(const SurfaceDesc& desc) override {
    require_supported(desc);
    return std::make_unique<QueueStorage>(gpu_, desc, Purpose::kernels);
  }
  std::unique_ptr<Storage> allocate_host(const SurfaceDesc& desc) override {
    return std::make_unique<QueueStorage>(gpu_, desc, Purpose::kernels_on_host);
  }
  std::unique_ptr<Module> load(const ModuleImage& image) override {
    return std::make_unique<PtxModule>(gpu_, image.ptx);
  }

  void launch_packed(const void* kernel, const Grid& grid, const void* arguments,
                     std::size_t bytes) override {
    if (grid.order == Order::after_previous && launched_since_barrier_) barrier(kernel_stage, kernel_stage);
    // The form of cuLaunchKernel's `extra`: 1 announces the arguments, 2 their size, and 0 ends the list.
    const std::array<const void*, 5> extra{reinterpret_cast<const void*>(1), arguments,
                                           reinterpret_cast<const void*>(2), &bytes, nullptr};
    const Extent blocks = grid.blocks();
    const VkCuLaunchInfoNVX launch{VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
                                   nullptr,
                                   static_cast<VkCuFunctionNVX>(const_cast<void*>(kernel)),
                                   blocks.width,
                                   blocks.height,
                                   blocks.depth,
                                   grid.block.width,
                                   grid.block.height,
                                   grid.block.depth,
                                   0,
                                   0,
                                   nullptr,
                                   1,
                                   extra.data()};
    gpu_.vkCmdCuLaunchKernelNVX(commands(), &launch);
    launched_since_barrier_ = true;
  }

  void copy(const View& /*to*/, const View& /*from*/) override {
    throw Error(ErrorKind::unsupported,
                "a Vulkan queue runs kernels but not cudaMemcpy: use CopyKernels::copy");
  }

  void start_timer() override {
    gpu_.vkCmdResetQueryPool(commands(), timestamps_.get(), 0, 2);
    gpu_.vkCmdWriteTimestamp(commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 0);
  }
  void stop_timer() override {
    gpu_.vkCmdWriteTimestamp(commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 1);
  }

  double timer_us() override {
    std::array<std::uint64_t, 2> ticks{};
    const VkResult result = gpu_.vkGetQueryPoolResults(gpu_.device, timestamps_.get(), 0, 2, sizeof ticks,
                                                       ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT);
    if (result == VK_NOT_READY)
      throw Error(ErrorKind::misuse, "the timed work has not finished: submit it and wait");
    check(result, "vkGetQueryPoolResults");
    return static_cast<double>(ticks[1] - ticks[0]) *
           static_cast<double>(gpu_.physical.properties.limits.timestampPeriod) / 1000;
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

  Owned<VkQueryPool> timestamps_;
  bool launched_since_barrier_ = false;
};

}  // namespace

std::shared_ptr<Device> make_in_queue_device(const Context& context) {
  return std::make_shared<InQueueDevice>(context);
}

}  // namespace interopbench::vulkan
