#include <fcntl.h>

#include <cerrno>
#include <system_error>

#include "vulkan/interop/errors.hpp"
#include "vulkan/interop/export.hpp"

namespace interopbench::vulkan {
namespace {

OsHandle duplicate(int descriptor) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy >= 0) return OsHandle(copy);
  throw Error(ErrorKind::failed,
              "the exported descriptor cannot be duplicated: " + std::generic_category().message(errno));
}

}  // namespace

void Exporter::keep_copy_of(std::intptr_t handle) {
  first_ = std::make_unique<OsHandle>(duplicate(static_cast<int>(handle)));
}

OsHandle Exporter::memory(PFN_vkVoidFunction function, VkDevice device, VkDeviceMemory memory) {
  if (first_) return duplicate(first_->descriptor());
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
