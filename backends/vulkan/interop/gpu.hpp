#pragma once

#include <functional>

#include "vulkan/interop/errors.hpp"

namespace interopbench::vulkan {

// clang-format off
#define INTEROPBENCH_VK_INSTANCE_FUNCTIONS(X) \
  X(vkEnumerateDeviceExtensionProperties) X(vkGetDeviceProcAddr) X(vkGetPhysicalDeviceExternalBufferProperties) \
  X(vkGetPhysicalDeviceExternalSemaphoreProperties) X(vkGetPhysicalDeviceFormatProperties) \
  X(vkGetPhysicalDeviceImageFormatProperties2) X(vkGetPhysicalDeviceMemoryProperties2) \
  X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceQueueFamilyProperties)
#define INTEROPBENCH_VK_DEVICE_FUNCTIONS(X) \
  X(vkAllocateCommandBuffers) X(vkAllocateMemory) X(vkBeginCommandBuffer) X(vkBindBufferMemory) \
  X(vkBindImageMemory) X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) X(vkCmdCopyImageToBuffer) \
  X(vkCmdCuLaunchKernelNVX) X(vkCmdPipelineBarrier) X(vkCmdResetQueryPool) X(vkCmdWriteTimestamp) \
  X(vkCreateBuffer) X(vkCreateCommandPool) X(vkCreateCuFunctionNVX) X(vkCreateCuModuleNVX) X(vkCreateImage) \
  X(vkCreateImageView) X(vkCreateQueryPool) X(vkCreateSampler) X(vkCreateSemaphore) X(vkDestroyBuffer) \
  X(vkDestroyCommandPool) X(vkDestroyCuFunctionNVX) X(vkDestroyCuModuleNVX) X(vkDestroyImage) \
  X(vkDestroyImageView) X(vkDestroyQueryPool) X(vkDestroySampler) X(vkDestroySemaphore) X(vkEndCommandBuffer) \
  X(vkFreeMemory) X(vkGetBufferDeviceAddress) X(vkGetBufferMemoryRequirements) X(vkGetImageMemoryRequirements) \
  X(vkGetImageViewHandleNVX) X(vkGetQueryPoolResults) X(vkMapMemory) X(vkQueueSubmit) X(vkQueueWaitIdle) \
  X(vkResetCommandPool) X(vkWaitSemaphores)
// clang-format on

/// The caller's device with the library's private function table.
class Gpu : public Context {
 public:
  /// Throws where the extensions that `route` needs were not enabled.
  Gpu(const Context& context, Route route);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

#define INTEROPBENCH_MEMBER(function) PFN_##function function = nullptr;
  INTEROPBENCH_VK_INSTANCE_FUNCTIONS(INTEROPBENCH_MEMBER)
  INTEROPBENCH_VK_DEVICE_FUNCTIONS(INTEROPBENCH_MEMBER)
#undef INTEROPBENCH_MEMBER
  PFN_vkVoidFunction export_memory = nullptr;
  PFN_vkVoidFunction export_semaphore = nullptr;
  PhysicalDevice physical;
  /// Both queues' families, where kernels run in one and graphics in another; otherwise empty.
  std::vector<std::uint32_t> concurrent_families;

  /// For set-up: a submit of its own, which it waits for.
  void run_now(const std::function<void(VkCommandBuffer)>& record);
  void wait_idle() const { check(vkQueueWaitIdle(queue), "vkQueueWaitIdle"); }
  /// Orders all memory accesses of those stages.
  void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to) const;

 private:
  Owned<VkCommandPool> setup_pool_;
  VkCommandBuffer setup_commands_ = VK_NULL_HANDLE;
};

/// Whether the route's kernels run in a Vulkan queue.
[[nodiscard]] constexpr bool runs_kernels(Route route) {
  return route == Route::in_queue || route == Route::async_compute;
}
[[noreturn]] void throw_no_second_queue();

[[nodiscard]] PhysicalDevice describe(PFN_vkGetPhysicalDeviceProperties2 get_properties,
                                      VkPhysicalDevice handle);
[[nodiscard]] VkPipelineStageFlags stages_of(Work work);

}  // namespace interopbench::vulkan
