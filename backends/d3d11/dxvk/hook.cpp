#include "d3d11/dxvk/hook.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "vulkan/interop/errors.hpp"
#include "vulkan/interop/export.hpp"

namespace interopbench::d3d11::hook {
namespace {

void* find_in_loader(const char* name) {
  static void* const library = dlopen("libvulkan.so.1", RTLD_NOW);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

#define REAL(function)                                                                     \
  [] {                                                                                     \
    static const auto found = reinterpret_cast<PFN_##function>(find_in_loader(#function)); \
    return found;                                                                          \
  }()

struct Binding {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize bytes = 0;       ///< Of a buffer,
  VkDeviceAddress address = 0;  ///< and its address once DXVK has asked for that.
};

/// One device that can export.
struct Books {
  VkPhysicalDeviceMemoryProperties types{};
  std::map<VkDeviceMemory, Placement> allocations;
  std::map<VkImage, Binding> images;
  std::map<VkBuffer, Binding> buffers;

  [[nodiscard]] std::optional<Placement> place(const Binding& binding) const {
    const auto found = allocations.find(binding.memory);
    if (found == allocations.end()) return {};
    Placement placement = found->second;
    placement.offset = binding.offset;
    return placement;
  }
};

struct State {
  std::mutex mutex;
  bool enabled = true;
  std::set<VkInstance> instances;  ///< DXVK's. The program's own get the real functions.
  std::map<VkDevice, Books> devices;
};

/// Never destroyed, since DXVK's threads may outlast static objects.
State& state() {
  static State& only = *new State;
  return only;
}

/// Calls `use` with the device's books under the lock, and says whether it has any.
template <class Use>
bool with_books(VkDevice device, Use use) {
  const std::lock_guard lock(state().mutex);
  const auto found = state().devices.find(device);
  if (found == state().devices.end()) return false;
  use(found->second);
  return true;
}

bool can_export(VkDevice device) {
  return with_books(device, [](const Books&) {});
}

const VkBaseInStructure* find_in_chain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return link;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* host,
                         VkInstance* instance) {
  const VkResult result = REAL(vkCreateInstance)(info, host, instance);
  if (result != VK_SUCCESS) return result;
  const char* engine = info->pApplicationInfo != nullptr ? info->pApplicationInfo->pEngineName : nullptr;
  const std::lock_guard lock(state().mutex);
  state().instances.erase(*instance);
  if (state().enabled && engine != nullptr && std::string_view(engine) == "DXVK")
    state().instances.insert(*instance);
  return result;
}

/// Given a transfer queue, DXVK copies there whatever it believes idle, which would not wait for CUDA.
void list_queue_families(VkPhysicalDevice gpu, std::uint32_t* count, VkQueueFamilyProperties2* families) {
  VkQueueFamilyProperties first{};
  std::uint32_t one = 1;
  REAL(vkGetPhysicalDeviceQueueFamilyProperties)(gpu, &one, &first);
  REAL(vkGetPhysicalDeviceQueueFamilyProperties2)(gpu, count, families);
  if ((first.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) *count = std::min(*count, 1U);
}

VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* host, VkDevice* device) {
  const auto offered =
      vulkan::enumerate<VkExtensionProperties>(REAL(vkEnumerateDeviceExtensionProperties), gpu, nullptr);
  std::vector<const char*> names(info->ppEnabledExtensionNames,
                                 info->ppEnabledExtensionNames + info->enabledExtensionCount);
  const auto enable = [&](std::string_view name) {
    if (std::none_of(offered.begin(), offered.end(),
                     [&](const auto& one) { return name == one.extensionName; }))
      return false;
    if (std::count(names.begin(), names.end(), name) == 0) names.push_back(name.data());
    return true;
  };
  const bool exports = enable(vulkan::memory_extension);
  enable(vulkan::semaphore_extension);
  VkDeviceCreateInfo extended = *info;
  extended.enabledExtensionCount = static_cast<std::uint32_t>(names.size());
  extended.ppEnabledExtensionNames = names.data();
  const VkResult result = REAL(vkCreateDevice)(gpu, &extended, host, device);
  if (result != VK_SUCCESS || !exports) return result;
  const std::lock_guard lock(state().mutex);
  REAL(vkGetPhysicalDeviceMemoryProperties)(gpu, &state().devices[*device].types);
  return result;
}

void destroy_device(VkDevice device, const VkAllocationCallbacks* host) {
  with_books(device, [&](const Books&) { state().devices.erase(device); });
  REAL(vkDestroyDevice)(device, host);
}

/// DXVK covers a new allocation with one buffer. Where this thread's last one was not exportable, its size.
thread_local VkDeviceSize private_allocation_bytes = 0;

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* host,
                         VkDeviceMemory* memory) {
  VkMemoryPropertyFlags kind = 0;
  with_books(device, [&](const Books& books) {
    kind = books.types.memoryTypes[info->memoryTypeIndex].propertyFlags;
  });
  // NVIDIA's driver does not export the GPU memory that the CPU can map.
  const bool exports = (kind & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0 &&
                       (kind & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) == 0 &&
                       find_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO) == nullptr;
  const bool dedicated =
      find_in_chain(info->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO) != nullptr;
  private_allocation_bytes = exports || dedicated ? 0 : info->allocationSize;
  if (!exports) return REAL(vkAllocateMemory)(device, info, host, memory);
  const VkExportMemoryAllocateInfo handles{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, info->pNext,
                                           vulkan::memory_handle_type};
  VkMemoryAllocateInfo extended = *info;
  extended.pNext = &handles;
  const VkResult result = REAL(vkAllocateMemory)(device, &extended, host, memory);
  if (result != VK_SUCCESS) return result;
  with_books(device,
             [&](Books& books) { books.allocations[*memory] = {*memory, info->allocationSize, dedicated}; });
  return result;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* host) {
  with_books(device, [&](Books& books) { books.allocations.erase(memory); });
  REAL(vkFreeMemory)(device, memory, host);
}

// Whatever may be bound to exportable memory must be made for that.

VkResult create_image(VkDevice device, const VkImageCreateInfo* info, const VkAllocationCallbacks* host,
                      VkImage* image) {
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                 info->pNext, vulkan::memory_handle_type};
  VkImageCreateInfo extended = *info;
  if (can_export(device) && (info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) == 0 &&
      find_in_chain(info->pNext, external.sType) == nullptr) {
    extended.pNext = &external;
  }
  return REAL(vkCreateImage)(device, &extended, host, image);
}

/// DXVK keeps descriptors in GPU memory that the CPU maps. Marked as external, such a buffer could not go
/// there.
bool holds_descriptors(const VkBufferCreateInfo& info) {
  // These are newer than the oldest headers that we build with.
  constexpr auto wide_usage_type = static_cast<VkStructureType>(1000470006);
  constexpr std::uint64_t descriptor_heap_bit = 0x10000000;
  struct WideUsage {
    VkBaseInStructure base;
    std::uint64_t usage;
  };
  const void* wide = find_in_chain(info.pNext, wide_usage_type);
  const std::uint64_t usage = wide != nullptr ? static_cast<const WideUsage*>(wide)->usage : info.usage;
  return (usage & (VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT |
                   VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | descriptor_heap_bit)) != 0;
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* info, const VkAllocationCallbacks* host,
                       VkBuffer* buffer) {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  info->pNext, vulkan::memory_handle_type};
  VkBufferCreateInfo extended = *info;
  const bool stays_private =
      std::exchange(private_allocation_bytes, 0) == info->size || holds_descriptors(*info);
  if (!stays_private && can_export(device) && (info->flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT) == 0)
    extended.pNext = &external;
  const VkResult result = REAL(vkCreateBuffer)(device, &extended, host, buffer);
  if (result == VK_SUCCESS)
    with_books(device, [&](Books& books) { books.buffers[*buffer] = {.bytes = info->size}; });
  return result;
}

VkResult bind_image(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
  with_books(device, [&](Books& books) { books.images[image] = {memory, offset}; });
  return REAL(vkBindImageMemory)(device, image, memory, offset);
}

VkResult bind_buffer(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  with_books(device,
             [&](Books& books) { books.buffers[buffer] = {memory, offset, books.buffers[buffer].bytes}; });
  return REAL(vkBindBufferMemory)(device, buffer, memory, offset);
}

VkDeviceAddress buffer_address(VkDevice device, const VkBufferDeviceAddressInfo* info) {
  const VkDeviceAddress address = REAL(vkGetBufferDeviceAddress)(device, info);
  with_books(device, [&](Books& books) { books.buffers[info->buffer].address = address; });
  return address;
}

void destroy_image(VkDevice device, VkImage image, const VkAllocationCallbacks* host) {
  with_books(device, [&](Books& books) { books.images.erase(image); });
  REAL(vkDestroyImage)(device, image, host);
}

void destroy_buffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks* host) {
  with_books(device, [&](Books& books) { books.buffers.erase(buffer); });
  REAL(vkDestroyBuffer)(device, buffer, host);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name);

PFN_vkVoidFunction replace(std::string_view name, PFN_vkVoidFunction real) {
#define REPLACE(function, by) \
  if (real != nullptr && name == #function) return reinterpret_cast<PFN_vkVoidFunction>(PFN_##function{by})
  REPLACE(vkCreateInstance, create_instance);
  REPLACE(vkGetPhysicalDeviceQueueFamilyProperties2, list_queue_families);
  REPLACE(vkCreateDevice, create_device);
  REPLACE(vkGetDeviceProcAddr, device_function);
  REPLACE(vkDestroyDevice, destroy_device);
  REPLACE(vkAllocateMemory, allocate_memory);
  REPLACE(vkFreeMemory, free_memory);
  REPLACE(vkCreateImage, create_image);
  REPLACE(vkCreateBuffer, create_buffer);
  REPLACE(vkBindImageMemory, bind_image);
  REPLACE(vkBindBufferMemory, bind_buffer);
  REPLACE(vkGetBufferDeviceAddress, buffer_address);
  REPLACE(vkDestroyImage, destroy_image);
  REPLACE(vkDestroyBuffer, destroy_buffer);
#undef REPLACE
  return real;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  return replace(name, REAL(vkGetDeviceProcAddr)(device, name));
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  if (loader() == nullptr) return nullptr;
  const PFN_vkVoidFunction real = loader()(instance, name);
  const std::lock_guard lock(state().mutex);
  return instance == nullptr || state().instances.contains(instance) ? replace(name, real) : real;
}

}  // namespace

void set_enabled(bool enabled) {
  const std::lock_guard lock(state().mutex);
  state().enabled = enabled;
}

PFN_vkGetInstanceProcAddr loader() { return REAL(vkGetInstanceProcAddr); }

std::optional<Placement> placement_of(VkDevice device, VkImage image) {
  std::optional<Placement> placement;
  with_books(device, [&](const Books& books) {
    if (const auto found = books.images.find(image); found != books.images.end())
      placement = books.place(found->second);
  });
  return placement;
}

std::optional<Placement> placement_at(VkDevice device, VkDeviceAddress address) {
  std::optional<Placement> placement;
  with_books(device, [&](const Books& books) {
    for (const auto& [buffer, binding] : books.buffers) {
      if (binding.address == 0 || address - binding.address >= binding.bytes) continue;
      placement = books.place(binding);
      if (!placement) return;
      placement->buffer = buffer;
      placement->offset_in_buffer = address - binding.address;
      placement->offset += placement->offset_in_buffer;
    }
  });
  return placement;
}

}  // namespace interopbench::d3d11::hook

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                                   const char* name) {
  return interopbench::d3d11::hook::instance_function(instance, name);
}
