#pragma once

// All that differs between file descriptors and Win32 handles.

#include "interopbench/vulkan.hpp"
#include "route/os_handle.hpp"

namespace interopbench::vulkan {

inline constexpr VkExternalMemoryHandleTypeFlagBits memory_handle_type =
    OsHandle::is_descriptor ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
                            : VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT;
inline constexpr VkExternalSemaphoreHandleTypeFlagBits semaphore_handle_type =
    OsHandle::is_descriptor ? VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT
                            : VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT;
inline constexpr const char* memory_extension =
    OsHandle::is_descriptor ? "VK_KHR_external_memory_fd" : "VK_KHR_external_memory_win32";
inline constexpr const char* semaphore_extension =
    OsHandle::is_descriptor ? "VK_KHR_external_semaphore_fd" : "VK_KHR_external_semaphore_win32";
inline constexpr const char* memory_export_function =
    OsHandle::is_descriptor ? "vkGetMemoryFdKHR" : "vkGetMemoryWin32HandleKHR";
inline constexpr const char* semaphore_export_function =
    OsHandle::is_descriptor ? "vkGetSemaphoreFdKHR" : "vkGetSemaphoreWin32HandleKHR";

/// Exports one object for one importer after another. Each importer of a descriptor takes it over and so
/// needs a new one, whereas an NT handle may be exported only once, and is duplicated.
class Exporter {
 public:
  /// Importers then get copies of the caller's own handle.
  void keep_copy_of(std::intptr_t handle);
  /// `function` is the one named above.
  [[nodiscard]] OsHandle memory(PFN_vkVoidFunction function, VkDevice device, VkDeviceMemory memory);
  [[nodiscard]] OsHandle semaphore(PFN_vkVoidFunction function, VkDevice device, VkSemaphore semaphore);

 private:
  std::unique_ptr<OsHandle> first_;
};

}  // namespace interopbench::vulkan
