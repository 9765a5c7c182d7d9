#pragma once

#include <vector>

#include "interopbench/vulkan.hpp"
#include "route/owner.hpp"

namespace interopbench::vulkan {

[[noreturn]] void throw_error(VkResult result, const char* call);

inline void check(VkResult result, const char* call) {
  if (result < VK_SUCCESS) throw_error(result, call);
}

template <class Handle>
struct Destroyer {
  VkDevice device = VK_NULL_HANDLE;
  void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*) = nullptr;
  void operator()(Handle handle) const noexcept { destroy(device, handle, nullptr); }
};

template <class Handle>
using Owned = Owner<Handle, Destroyer<Handle>>;

/// Any vkCreate* or vkAllocateMemory, with its vkDestroy* or vkFreeMemory.
template <class Handle, class Info>
[[nodiscard]] Owned<Handle> create(VkDevice device,
                                   VkResult(VKAPI_PTR* make)(VkDevice, const Info*,
                                                             const VkAllocationCallbacks*, Handle*),
                                   void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                                   const Info& info, const char* what) {
  Handle handle = VK_NULL_HANDLE;
  check(make(device, &info, nullptr, &handle), what);
  return Owned<Handle>(handle, {device, destroy});
}

/// Vulkan's way of listing: once for the count, and again for the items.
template <class Item, class List, class... Arguments>
[[nodiscard]] std::vector<Item> enumerate(List list, Arguments... arguments) {
  std::uint32_t count = 0;
  list(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  list(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace interopbench::vulkan

/// An instance-level function, by its name.
#define INTEROPBENCH_VK_FIND(get_proc, instance, function) \
  reinterpret_cast<PFN_##function>((get_proc)(instance, #function))
