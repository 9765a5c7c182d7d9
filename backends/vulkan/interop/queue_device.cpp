#include "vulkan/interop/queue_device.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "route/staged.hpp"

namespace interopbench::vulkan {
namespace {

/// From PTX alone: precompiled code loads too, but its texture fetches then ignore the sampler.
class PtxModule final : public Module {
 public:
  PtxModule(std::shared_ptr<void> owner, const Gpu& gpu, std::span<const unsigned char> ptx)
      : owner_(std::move(owner)), gpu_(gpu) {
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

  std::shared_ptr<void> owner_;  ///< Keeps `gpu_` alive.
  const Gpu& gpu_;
  Owned<VkCuModuleNVX> module_;
  std::vector<Owned<VkCuFunctionNVX>> functions_;
};

class QueueSurface final : public SharedSurface {
 public:
  QueueSurface(Gpu& gpu, AddressBook& addresses, const SurfaceDesc& desc, const Origin& origin)
      : SharedSurface(desc), storage_(nullptr, gpu, addresses, desc, Purpose::kernels, origin) {}
  [[nodiscard]] std::uint64_t native_handle() const noexcept override {
    return storage_.object().native_handle();
  }

 private:
  Storage& storage() override { return storage_; }
  void reconnect() override {
    throw Error(ErrorKind::unsupported, "a surface in the Vulkan queue has no registration to make again");
  }

  QueueStorage storage_;
};

}  // namespace

QueueDevice::QueueDevice(const Context& context, Route route)
    : Device(name(route)),
      Recording(context, route),
      timestamps_(
          vulkan::create(gpu_.device, gpu_.vkCreateQueryPool, gpu_.vkDestroyQueryPool,
                         {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2},
                         "vkCreateQueryPool")) {}

Refusal QueueDevice::why_not_here(const SurfaceDesc& desc) {
  return vulkan::why_not(gpu_, desc, Purpose::kernels);
}

std::unique_ptr<SharedSurface> QueueDevice::make_surface(const SurfaceDesc& desc) {
  return std::make_unique<QueueSurface>(gpu_, addresses_, desc, Origin{});
}

Surface QueueDevice::share_object(const SurfaceDesc& desc, const Origin& origin) {
  require_supported(desc);
  return own(std::make_unique<QueueSurface>(gpu_, addresses_, desc, origin));
}

void QueueDevice::drain(SharedSurface& /*surface*/) {
  wait();
  gpu_.wait_idle();
}

std::uint64_t QueueDevice::free_bytes() {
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

std::unique_ptr<Storage> QueueDevice::allocate(const SurfaceDesc& desc) {
  const auto call = detail::exclusive_call(*this);
  require_supported(desc);
  return std::make_unique<QueueStorage>(shared_from_this(), gpu_, addresses_, desc, Purpose::kernels);
}

std::unique_ptr<Storage> QueueDevice::allocate_host(const SurfaceDesc& desc) {
  const auto call = detail::exclusive_call(*this);
  return std::make_unique<QueueStorage>(shared_from_this(), gpu_, addresses_, desc, Purpose::kernels_on_host);
}

std::unique_ptr<Module> QueueDevice::load(const ModuleImage& image) {
  return std::make_unique<PtxModule>(shared_from_this(), gpu_, image.ptx);
}

void QueueDevice::launch_packed(const void* kernel, const Grid& grid, const void* arguments,
                                std::size_t bytes) {
  record({kernel, grid.blocks(), grid.block, 0, grid.order},
         {static_cast<const std::byte*>(arguments), bytes});
}

void QueueDevice::record(const Launch& launch, std::span<const std::byte> arguments) {
  const auto call = detail::exclusive_call(*this);
  VkCommandBuffer commands = kernel_commands();
  if (launch.order == Order::after_previous && launched_since_barrier_)
    gpu_.barrier(commands, kernel_stage, kernel_stage);
  // The form of cuLaunchKernel's `extra`: 1 announces the arguments, 2 their size, and 0 ends the list.
  const std::size_t bytes = arguments.size();
  const std::array<const void*, 5> extra{reinterpret_cast<const void*>(1), arguments.data(),
                                         reinterpret_cast<const void*>(2), &bytes, nullptr};
  const VkCuLaunchInfoNVX info{VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
                               nullptr,
                               static_cast<VkCuFunctionNVX>(const_cast<void*>(launch.kernel)),
                               launch.blocks.width,
                               launch.blocks.height,
                               launch.blocks.depth,
                               launch.block.width,
                               launch.block.height,
                               launch.block.depth,
                               launch.shared_bytes,
                               0,
                               nullptr,
                               bytes > 0 ? 1U : 0U,
                               extra.data()};
  gpu_.vkCmdCuLaunchKernelNVX(commands, &info);
  launched_since_barrier_ = true;
}

void QueueDevice::copy(const View& /*to*/, const View& /*from*/) {
  throw Error(ErrorKind::unsupported,
              "a Vulkan queue runs kernels but not cudaMemcpy: use CopyKernels::copy");
}

void QueueDevice::start_timer() {
  gpu_.vkCmdResetQueryPool(kernel_commands(), timestamps_.get(), 0, 2);
  gpu_.vkCmdWriteTimestamp(kernel_commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 0);
}
void QueueDevice::stop_timer() {
  gpu_.vkCmdWriteTimestamp(kernel_commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 1);
}

double QueueDevice::timer_us() {
  std::array<std::uint64_t, 2> ticks{};
  const VkResult result = gpu_.vkGetQueryPoolResults(gpu_.device, timestamps_.get(), 0, 2, sizeof ticks,
                                                     ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT);
  if (result == VK_NOT_READY)
    throw Error(ErrorKind::misuse, "the timed work has not finished: submit it and wait");
  check(result, "vkGetQueryPoolResults");
  return static_cast<double>(ticks[1] - ticks[0]) *
         static_cast<double>(gpu_.physical.properties.limits.timestampPeriod) / 1000;
}

void QueueDevice::write(Storage& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  const Object host(gpu_, staging_desc(bytes.size()), Purpose::transfer_on_host);
  std::memcpy(host.mapping(), bytes.data(), bytes.size());
  copy_now(static_cast<QueueStorage&>(buffer).object(), host, {0, offset, bytes.size()});
}

void QueueDevice::read(Storage& buffer, std::uint64_t offset, std::span<std::byte> bytes) {
  const Object host(gpu_, staging_desc(bytes.size()), Purpose::transfer_on_host);
  copy_now(host, static_cast<QueueStorage&>(buffer).object(), {offset, 0, bytes.size()});
  std::memcpy(bytes.data(), host.mapping(), bytes.size());
}

void QueueDevice::copy_now(const Object& to, const Object& from, const VkBufferCopy& range) {
  const auto call = detail::exclusive_call(*this);
  wait();
  gpu_.run_now([&](VkCommandBuffer setup) {
    gpu_.barrier(setup, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
    gpu_.vkCmdCopyBuffer(setup, from.buffer(), to.buffer(), 1, &range);
  });
}

}  // namespace interopbench::vulkan
