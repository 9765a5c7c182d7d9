#include "vulkan/interop/errors.hpp"
#include "vulkan/interop/export.hpp"

namespace interopbench::vulkan {

OsHandle Exporter::memory(PFN_vkVoidFunction function, VkDevice device, VkDeviceMemory memory) {
  const VkMemoryGetFdInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory,
                                  memory_handle_type};
  int descriptor = -1;
  check(reinterpret_cast<PFN_vkGetMemoryFdKHR>(function)(device, &info, &descriptor), memory_export_function);
  return OsHandle(descriptor);
}

OsHandle Exporter::semaphore(PFN_vkVoidFunction function, VkDevice device, VkSemaphore semaphore) {
  const VkSemaphoreGetFdInfoKHR info{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore,
                                     semaphore_handle_type};
  int descriptor = -1;
  check(reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(function)(device, &info, &descriptor),
        semaphore_export_function);
  return OsHandle(descriptor);
}

}  // namespace interopbench::vulkan
