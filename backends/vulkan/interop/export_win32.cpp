#include <windows.h>

#include <string>

#include "vulkan/interop/errors.hpp"
#include "vulkan/interop/export.hpp"

// It needs windows.h and Vulkan's core header before it.
#include <vulkan/vulkan_win32.h>

namespace interopbench::vulkan {
namespace {

std::unique_ptr<OsHandle> keep(HANDLE handle) {
  return std::make_unique<OsHandle>(reinterpret_cast<std::intptr_t>(handle));
}

OsHandle duplicate(HANDLE original) {
  HANDLE copy = nullptr;
  if (DuplicateHandle(GetCurrentProcess(), original, GetCurrentProcess(), &copy, 0, FALSE,
                      DUPLICATE_SAME_ACCESS) == FALSE) {
    throw Error(ErrorKind::failed, "DuplicateHandle gave Windows error " + std::to_string(GetLastError()) +
                                       ": the process may have run out of handles");
  }
  return OsHandle(reinterpret_cast<std::intptr_t>(copy));
}

}  // namespace

void Exporter::keep_copy_of(std::intptr_t handle) {
  first_ = std::make_unique<OsHandle>(duplicate(reinterpret_cast<HANDLE>(handle)));
}

OsHandle Exporter::memory(PFN_vkVoidFunction function, VkDevice device, VkDeviceMemory memory) {
  if (!first_) {
    const VkMemoryGetWin32HandleInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, nullptr,
                                             memory, memory_handle_type};
    HANDLE handle = nullptr;
    check(reinterpret_cast<PFN_vkGetMemoryWin32HandleKHR>(function)(device, &info, &handle),
          memory_export_function);
    first_ = keep(handle);
  }
  return duplicate(first_->nt_handle());
}

OsHandle Exporter::semaphore(PFN_vkVoidFunction function, VkDevice device, VkSemaphore semaphore) {
  if (!first_) {
    const VkSemaphoreGetWin32HandleInfoKHR info{VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
                                                nullptr, semaphore, semaphore_handle_type};
    HANDLE handle = nullptr;
    check(reinterpret_cast<PFN_vkGetSemaphoreWin32HandleKHR>(function)(device, &info, &handle),
          semaphore_export_function);
    first_ = keep(handle);
  }
  return duplicate(first_->nt_handle());
}

}  // namespace interopbench::vulkan
