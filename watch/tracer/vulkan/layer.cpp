// A Vulkan layer that stamps each submit and sees presents and waits. Every other call goes straight to the
// next layer.

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "watch/tracer/thread_calls.hpp"
#include "watch/tracer/vulkan/submits.hpp"

namespace interopbench::tracer::vulkan {
namespace {

// clang-format off
#define INTEROPBENCH_TRACER_INSTANCE(each) \
  each(CreateDevice) each(DestroyInstance) each(EnumerateDeviceExtensionProperties) \
  each(GetPhysicalDeviceProperties) each(GetPhysicalDeviceProperties2) each(GetPhysicalDeviceQueueFamilyProperties)
// clang-format on

/// The next layer's functions. They are looked up while the instance is made, since the loader later answers
/// with the first layer's, which are ours.
struct Instance {
  PFN_vkGetInstanceProcAddr next;
  bool is_1_1;
  bool has_properties2;  ///< Which the extension for reading the GPU's clock needs.
#define INTEROPBENCH_TRACER_MEMBER(name) PFN_vk##name name = nullptr;
  INTEROPBENCH_TRACER_INSTANCE(INTEROPBENCH_TRACER_MEMBER)
#undef INTEROPBENCH_TRACER_MEMBER
};

/// Objects by a handle. Each lives until the program destroys what it stands for.
template <class Object>
class Table {
 public:
  template <class... Arguments>
  Object& add(const void* key, Arguments&&... arguments) {
    const std::scoped_lock lock(mutex_);
    return objects_.try_emplace(key, std::forward<Arguments>(arguments)...).first->second;
  }
  Object* find(const void* key) {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(key);
    return found == objects_.end() ? nullptr : &found->second;
  }
  auto take(const void* key) {
    const std::scoped_lock lock(mutex_);
    return objects_.extract(key);
  }
  void clear() { objects_.clear(); }

 private:
  std::mutex mutex_;
  std::map<const void*, Object> objects_;
};

struct TracedDevice {
  Device next;
  Table<QueueStamps> queues;
};

template <class Object>
Table<Object>& table() {
  static auto& objects = *new Table<Object>;
  return objects;
}

/// The loader starts an instance and its adapters with one pointer, and a device and its queues with another.
const void* owner_of(const void* handle) { return *static_cast<const void* const*>(handle); }

TracedDevice& device_of(const void* handle) { return *table<TracedDevice>().find(owner_of(handle)); }

/// The loader means its links to be changed.
template <class Info>
Info* loader_info(const void* chain, VkStructureType type, VkLayerFunction function) {
  return reinterpret_cast<Info*>(
      const_cast<VkBaseInStructure*>(find_in_chain(chain, [=](const VkBaseInStructure& link) {
        return link.sType == type && reinterpret_cast<const Info&>(link).function == function;
      })));
}

template <class Info>
bool enables(const Info& info, std::string_view extension) {
  return std::count(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount,
                    extension) > 0;
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* allocator, VkInstance* handle) {
  auto& link = loader_info<VkLayerInstanceCreateInfo>(
                   info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO)
                   ->u.pLayerInfo;
  const bool is_1_1 =
      info->pApplicationInfo != nullptr && info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1;
  Instance instance{link->pfnNextGetInstanceProcAddr, is_1_1,
                    is_1_1 || enables(*info, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)};
  link = link->pNext;
  const auto create =
      reinterpret_cast<PFN_vkCreateInstance>(instance.next(VK_NULL_HANDLE, "vkCreateInstance"));
  const VkResult result = create(info, allocator, handle);
  if (result != VK_SUCCESS) return result;
#define INTEROPBENCH_TRACER_LOAD(name) \
  instance.name = reinterpret_cast<PFN_vk##name>(instance.next(*handle, "vk" #name));
  INTEROPBENCH_TRACER_INSTANCE(INTEROPBENCH_TRACER_LOAD)
#undef INTEROPBENCH_TRACER_LOAD
  table<Instance>().add(owner_of(*handle), instance);
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  const auto instance = table<Instance>().take(owner_of(handle));
  instance.mapped().DestroyInstance(handle, allocator);
}

bool can_read_clock(const Instance& instance, VkPhysicalDevice adapter) {
  const auto list = instance.EnumerateDeviceExtensionProperties;
  std::uint32_t count = 0;
  list(adapter, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  list(adapter, nullptr, &count, extensions.data());
  return instance.has_properties2 &&
         std::any_of(extensions.begin(), extensions.end(), [](const VkExtensionProperties& extension) {
           return std::string_view(extension.extensionName) == VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME;
         });
}

void record_device(const Instance& instance, VkPhysicalDevice adapter) {
  if (!instance.is_1_1 || !is_recording()) return;
  VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
  instance.GetPhysicalDeviceProperties2(adapter, &properties);
  record(OnDevices{std::to_array(ids.deviceUUID)});
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkDevice* handle) {
  const auto from_loader = [info](VkLayerFunction function) -> auto& {
    return loader_info<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
                                                function)
        ->u;
  };
  const Instance& instance = *table<Instance>().find(owner_of(adapter));
  VkLayerDeviceLink*& link = from_loader(VK_LAYER_LINK_INFO).pLayerInfo;
  const PFN_vkGetDeviceProcAddr next = link->pfnNextGetDeviceProcAddr;
  link = link->pNext;

  std::vector extensions(info->ppEnabledExtensionNames,
                         info->ppEnabledExtensionNames + info->enabledExtensionCount);
  const bool reads_clock = can_read_clock(instance, adapter);
  if (reads_clock && !enables(*info, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME))
    extensions.push_back(VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
  VkDeviceCreateInfo extended = *info;
  extended.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  extended.ppEnabledExtensionNames = extensions.data();
  const VkResult result = instance.CreateDevice(adapter, &extended, allocator, handle);
  if (result != VK_SUCCESS) return result;

  unnoticed([&] { record_device(instance, adapter); });
  Device& device = table<TracedDevice>().add(owner_of(*handle)).next;
  device.handle = *handle;
  device.set_loader_data = from_loader(VK_LOADER_DATA_CALLBACK).pfnSetDeviceLoaderData;
#define INTEROPBENCH_TRACER_LOAD(name) \
  device.name = reinterpret_cast<PFN_vk##name>(next(*handle, "vk" #name));
  INTEROPBENCH_TRACER_VULKAN(INTEROPBENCH_TRACER_LOAD)
#undef INTEROPBENCH_TRACER_LOAD
  device.GetDeviceProcAddr = next;
  if (!reads_clock) device.GetCalibratedTimestampsEXT = nullptr;
  VkPhysicalDeviceProperties properties{};
  instance.GetPhysicalDeviceProperties(adapter, &properties);
  device.nanoseconds_a_tick = properties.limits.timestampPeriod;
  const auto list_families = instance.GetPhysicalDeviceQueueFamilyProperties;
  std::uint32_t count = 0;
  list_families(adapter, &count, nullptr);
  device.families.resize(count);
  list_families(adapter, &count, device.families.data());
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  const auto device = table<TracedDevice>().take(owner_of(handle));
  device.mapped().queues.clear();
  device.mapped().next.DestroyDevice(handle, allocator);
}

VKAPI_ATTR void VKAPI_CALL get_queue(VkDevice handle, std::uint32_t family, std::uint32_t index,
                                     VkQueue* queue) {
  TracedDevice& device = device_of(handle);
  device.next.GetDeviceQueue(handle, family, index, queue);
  device.queues.add(*queue, device.next, family);
}

VKAPI_ATTR void VKAPI_CALL get_queue2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  TracedDevice& device = device_of(handle);
  device.next.GetDeviceQueue2(handle, info, queue);
  // A protected queue's submits can hold no command buffer of ours.
  if (*queue != VK_NULL_HANDLE && info->flags == 0)
    device.queues.add(*queue, device.next, info->queueFamilyIndex);
}

/// Calls `next()`, and then `record_call(span)`.
template <class Next, class RecordCall>
VkResult timed(Next next, RecordCall record_call) {
  if (is_in_traced_call || !is_recording()) return next();
  std::int64_t begin = 0;
  unnoticed([&] { begin = begin_call(); });
  const VkResult result = next();
  unnoticed([&] { record_call(end_call(begin)); });
  return result;
}

template <auto next, class Submit>
VKAPI_ATTR VkResult VKAPI_CALL queue_submit(VkQueue queue, std::uint32_t count, const Submit* submits,
                                            VkFence fence) {
  TracedDevice& device = device_of(queue);
  QueueStamps* stamps = device.queues.find(queue);
  std::optional<StampedSubmits<Submit>> stamped;
  const auto submit = [&] {
    unnoticed([&] {
      if (!is_recording()) return;
      // Before the submit, since Mesa waits for the whole queue when it is asked for a result.
      if (stamps != nullptr) stamps->collect();
      stamped.emplace(std::span(submits, count), stamps);
    });
    const std::span<const Submit> given = stamped ? stamped->submits() : std::span(submits, count);
    const VkResult result =
        (device.next.*next)(queue, static_cast<std::uint32_t>(given.size()), given.data(), fence);
    if (result != VK_SUCCESS && stamps != nullptr) stamps->give_up();
    return result;
  };
  return timed(submit, [&](Span call) {
    if (stamped) stamped->record_at(call);
  });
}

VKAPI_ATTR VkResult VKAPI_CALL queue_present(VkQueue queue, const VkPresentInfoKHR* info) {
  return timed([&] { return device_of(queue).next.QueuePresentKHR(queue, info); },
               [&](Span call) {
                 record(Presented{call, Api::vulkan, reinterpret_cast<std::uint64_t>(info->pSwapchains[0])});
               });
}

enum class Blocking : std::uint8_t { never, on_gpu, on_display };

template <auto next, Blocking blocking, class Handle, class... Arguments>
VKAPI_ATTR VkResult VKAPI_CALL wait(Handle handle, Arguments... arguments) {
  const auto call_next = [&] { return (device_of(handle).next.*next)(handle, arguments...); };
  // A wait that may take no time is a poll, and a spin on it would fill the buffer of events.
  bool is_poll = blocking == Blocking::never;
  if constexpr (blocking == Blocking::on_gpu && sizeof...(Arguments) > 0)
    is_poll = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)) == 0;
  if (is_poll) {
    unnoticed([] { note_poll(Api::vulkan); });
    return call_next();
  }
  return timed(call_next, [](Span call) {
    blocking == Blocking::on_gpu ? record(Waited{call, Api::vulkan}) : record(Presented{call, Api::vulkan});
  });
}

template <class Function>
PFN_vkVoidFunction untyped(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice device, const char* name);

/// Ours in place of the next layer's, where that has one.
PFN_vkVoidFunction device_hook(std::string_view name, PFN_vkVoidFunction next) {
  if (next == nullptr) return nullptr;
  if (name == "vkGetDeviceProcAddr") return untyped(get_device_function);
  if (name == "vkDestroyDevice") return untyped(destroy_device);
  if (name == "vkGetDeviceQueue") return untyped(get_queue);
  if (name == "vkGetDeviceQueue2") return untyped(get_queue2);
  if (name == "vkQueuePresentKHR") return untyped(queue_present);
  if (name == "vkQueueSubmit") return untyped(queue_submit<&Device::QueueSubmit, VkSubmitInfo>);
  if (name == "vkQueueSubmit2") return untyped(queue_submit<&Device::QueueSubmit2, VkSubmitInfo2>);
  if (name == "vkQueueSubmit2KHR") return untyped(queue_submit<&Device::QueueSubmit2KHR, VkSubmitInfo2>);
#define INTEROPBENCH_TRACER_WAIT(function, blocking) \
  if (name == "vk" #function)                        \
    return untyped(static_cast<PFN_vk##function>(wait<&Device::function, Blocking::blocking>));
  INTEROPBENCH_TRACER_WAIT(AcquireNextImageKHR, on_display)
  INTEROPBENCH_TRACER_WAIT(DeviceWaitIdle, on_gpu)
  INTEROPBENCH_TRACER_WAIT(QueueWaitIdle, on_gpu)
  INTEROPBENCH_TRACER_WAIT(WaitForFences, on_gpu)
  INTEROPBENCH_TRACER_WAIT(WaitSemaphores, on_gpu)
  INTEROPBENCH_TRACER_WAIT(WaitSemaphoresKHR, on_gpu)
  INTEROPBENCH_TRACER_WAIT(GetFenceStatus, never)
  INTEROPBENCH_TRACER_WAIT(GetSemaphoreCounterValue, never)
  INTEROPBENCH_TRACER_WAIT(GetSemaphoreCounterValueKHR, never)
#undef INTEROPBENCH_TRACER_WAIT
  return next;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice device, const char* name) {
  return device_hook(name, device_of(device).next.GetDeviceProcAddr(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance handle, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr") return untyped(get_instance_function);
  if (wanted == "vkCreateInstance") return untyped(create_instance);
  if (wanted == "vkDestroyInstance") return untyped(destroy_instance);
  if (wanted == "vkCreateDevice") return untyped(create_device);
  const Instance* instance = handle == VK_NULL_HANDLE ? nullptr : table<Instance>().find(owner_of(handle));
  return instance == nullptr ? nullptr : device_hook(name, instance->next(handle, name));
}

}  // namespace

/// The manifest gives the loader this name. The usual ones would hide the loader's own in a preloaded
/// library.
INTEROPBENCH_EXPORT VkResult VKAPI_CALL interopbench_negotiate_layer(VkNegotiateLayerInterface* interface) {
  if (interface->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = get_instance_function;
  interface->pfnGetDeviceProcAddr = get_device_function;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

}  // namespace interopbench::tracer::vulkan
