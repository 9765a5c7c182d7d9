#include "vulkan/interop/semaphore.hpp"

namespace interopbench::vulkan {
namespace {

Owned<VkSemaphore> make_semaphore(const Gpu& gpu, SemaphoreKind kind, bool exported) {
  VkSemaphoreTypeCreateInfo type{
      VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
      kind == SemaphoreKind::timeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY};
  const VkExportSemaphoreCreateInfo handles{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr,
                                            semaphore_handle_type};
  if (exported) {
    const VkPhysicalDeviceExternalSemaphoreInfo query{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, &type, semaphore_handle_type};
    VkExternalSemaphoreProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    gpu.vkGetPhysicalDeviceExternalSemaphoreProperties(gpu.physical_device, &query, &answer);
    if ((answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) == 0) {
      throw Error(ErrorKind::unsupported,
                  "this Vulkan driver cannot export such semaphores: use vulkan/host-sync");
    }
    type.pNext = &handles;
  }
  return create(gpu.device, gpu.vkCreateSemaphore, gpu.vkDestroySemaphore,
                {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type}, "vkCreateSemaphore");
}

}  // namespace

HostTimeline::HostTimeline(const Gpu& gpu)
    : gpu_(gpu), semaphore_(make_semaphore(gpu, SemaphoreKind::timeline, false)) {}

void HostTimeline::wait(std::uint64_t value) const {
  VkSemaphore semaphore = get();
  const VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &value};
  VkResult state = VK_TIMEOUT;
  while (state == VK_TIMEOUT) state = gpu_.vkWaitSemaphores(gpu_.device, &info, 0);
  check(state, "vkWaitSemaphores");
}

SharedSemaphore::SharedSemaphore(const Gpu& gpu, SemaphoreKind kind, StreamCompute& compute)
    : gpu_(gpu),
      semaphore_(make_semaphore(gpu, kind, true)),
      cuda_(import_semaphore(export_handle(), kind, compute)) {}

}  // namespace interopbench::vulkan
