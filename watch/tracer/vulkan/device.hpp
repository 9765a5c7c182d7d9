#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

#include <vector>

namespace interopbench::tracer::vulkan {

// clang-format off
#define INTEROPBENCH_TRACER_VULKAN(each) \
  each(AllocateCommandBuffers) each(BeginCommandBuffer) each(CmdResetQueryPool) each(CmdSetEvent) \
  each(CmdWriteTimestamp) each(CreateCommandPool) each(CreateEvent) each(CreateQueryPool) \
  each(DestroyCommandPool) each(DestroyDevice) each(DestroyEvent) each(DestroyQueryPool) each(EndCommandBuffer) \
  each(GetCalibratedTimestampsEXT) each(GetDeviceProcAddr) each(GetDeviceQueue) each(GetDeviceQueue2) \
  each(GetEventStatus) each(GetQueryPoolResults) each(QueuePresentKHR) each(QueueSubmit) each(QueueSubmit2) \
  each(QueueSubmit2KHR) each(ResetEvent) \
  each(AcquireNextImageKHR) each(DeviceWaitIdle) each(GetFenceStatus) each(GetSemaphoreCounterValue) \
  each(GetSemaphoreCounterValueKHR) each(QueueWaitIdle) each(WaitForFences) each(WaitSemaphores) each(WaitSemaphoresKHR)
// clang-format on

template <class Predicate>
const VkBaseInStructure* find_in_chain(const void* chain, Predicate matches) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && !matches(*link)) link = link->pNext;
  return link;
}

/// A device as the next layer has it.
struct Device {
  VkDevice handle = VK_NULL_HANDLE;
  PFN_vkSetDeviceLoaderData set_loader_data = nullptr;
  float nanoseconds_a_tick = 1;
  std::vector<VkQueueFamilyProperties> families;

#define INTEROPBENCH_TRACER_MEMBER(name) PFN_vk##name name = nullptr;
  INTEROPBENCH_TRACER_VULKAN(INTEROPBENCH_TRACER_MEMBER)
#undef INTEROPBENCH_TRACER_MEMBER
};

}  // namespace interopbench::tracer::vulkan
