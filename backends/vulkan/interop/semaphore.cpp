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

void throw_not_submitted() {
  throw Error(ErrorKind::misuse,
              "the surface's last use has not been submitted, so CUDA would wait for ever: submit with "
              "vulkan::take_semaphores first");
}

HostTimeline::HostTimeline(const Gpu& gpu, VkQueue queue)
    : gpu_(gpu),
      queue_(queue),
      semaphore_(make_semaphore(gpu, SemaphoreKind::timeline, false)),
      probe_(make_semaphore(gpu, SemaphoreKind::timeline, false)) {}

bool HostTimeline::has_reached(VkSemaphore semaphore, std::uint64_t value) const {
  const VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &value};
  const VkResult state = gpu_.vkWaitSemaphores(gpu_.device, &info, 0);
  check(state, "vkWaitSemaphores");
  return state == VK_SUCCESS;
}

void HostTimeline::wait(std::uint64_t value, Patience patience) {
  const auto start = std::chrono::steady_clock::now();
  bool probing = false;
  while (!has_reached(get(), value)) {
    const Patience waited = std::chrono::steady_clock::now() - start;
    if (waited > patience) return;
    if (probing && has_reached(probe_.get(), probes_) && !has_reached(get(), value)) throw_not_submitted();
    if (probing || waited < std::chrono::milliseconds(200)) continue;
    VkSemaphore probe = probe_.get();
    const VkTimelineSemaphoreSubmitInfo values{
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 0, nullptr, 1, &++probes_};
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .pNext = &values,
                              .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &probe};
    check(gpu_.vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    probing = true;
  }
}

SharedSemaphore::SharedSemaphore(const Gpu& gpu, SemaphoreKind kind, StreamCompute& compute)
    : gpu_(gpu),
      semaphore_(make_semaphore(gpu, kind, true)),
      cuda_(import_semaphore(export_handle(), kind, compute)) {}

}  // namespace interopbench::vulkan
