#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <mutex>

#include "vulkan/interop/gpu.hpp"

namespace interopbench::vulkan {
namespace {

void keep_driver_loaded(PFN_vkGetInstanceProcAddr get_proc, const VkApplicationInfo& application) {
  static std::mutex mutex;
  // Never destroyed, so that the instances stay reachable until the process ends.
  static auto& kept = *new std::map<PFN_vkGetInstanceProcAddr, VkInstance>;
  const std::lock_guard lock(mutex);
  if (kept.contains(get_proc)) return;
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance = VK_NULL_HANDLE;
  check(INTEROPBENCH_VK_FIND(get_proc, VK_NULL_HANDLE, vkCreateInstance)(&info, nullptr, &instance),
        "vkCreateInstance");
  kept.emplace(get_proc, instance);
}

/// A family that cannot draw has hardware of its own, so it comes before a second queue of graphics' family.
std::uint32_t second_queue_family(std::span<const VkQueueFamilyProperties> families, std::uint32_t graphics) {
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT)) == VK_QUEUE_COMPUTE_BIT)
      return i;
  }
  if (families[graphics].queueCount > 1) return graphics;
  throw_no_second_queue();
}

}  // namespace

OwnedInstance::OwnedInstance(PFN_vkGetInstanceProcAddr get_proc, std::span<const char* const> extensions,
                             std::span<const char* const> layers, const void* next)
    : get_proc_(get_proc) {
  if (get_proc == nullptr) throw Error(ErrorKind::misuse, "get_proc is null: pass vkGetInstanceProcAddr");
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "interopbench",
                                      .apiVersion = VK_API_VERSION_1_3};
  keep_driver_loaded(get_proc, application);
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  next,
                                  0,
                                  &application,
                                  static_cast<std::uint32_t>(layers.size()),
                                  layers.data(),
                                  static_cast<std::uint32_t>(extensions.size()),
                                  extensions.data()};
  VkInstance instance = VK_NULL_HANDLE;
  check(INTEROPBENCH_VK_FIND(get_proc, VK_NULL_HANDLE, vkCreateInstance)(&info, nullptr, &instance),
        "vkCreateInstance");
  instance_ = {instance, [destroy = INTEROPBENCH_VK_FIND(get_proc, instance, vkDestroyInstance)](
                             VkInstance handle) { destroy(handle, nullptr); }};
}

VkInstance OwnedInstance::require() const {
  if (instance_) return get();
  throw Error(ErrorKind::misuse, "this OwnedInstance has been moved from: use the one that it was moved to");
}

std::vector<PhysicalDevice> OwnedInstance::physical_devices() const {
  std::vector<PhysicalDevice> devices;
  for (VkPhysicalDevice handle : enumerate<VkPhysicalDevice>(
           INTEROPBENCH_VK_FIND(get_proc_, require(), vkEnumeratePhysicalDevices), get())) {
    VkPhysicalDeviceProperties properties{};
    INTEROPBENCH_VK_FIND(get_proc_, get(), vkGetPhysicalDeviceProperties)(handle, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_2) continue;
    devices.push_back(
        describe(INTEROPBENCH_VK_FIND(get_proc_, get(), vkGetPhysicalDeviceProperties2), handle));
  }
  return devices;
}

PhysicalDevice OwnedInstance::find(const Uuid& uuid) const {
  for (const PhysicalDevice& device : physical_devices()) {
    if (device.uuid == uuid) return device;
  }
  throw Error(ErrorKind::unavailable,
              "Vulkan has no driver for the CUDA GPU: install the NVIDIA driver with its graphics parts");
}

OwnedDevice::OwnedDevice(const OwnedInstance& instance, const PhysicalDevice& physical_device, Route route,
                         std::span<const char* const> extensions, void* features)
    : context_{instance.get_proc_, instance.require(), physical_device.handle} {
#define FIND(function) INTEROPBENCH_VK_FIND(context_.get_proc, context_.instance, function)
  const auto handles = enumerate<VkPhysicalDevice>(FIND(vkEnumeratePhysicalDevices), context_.instance);
  if (std::count(handles.begin(), handles.end(), physical_device.handle) == 0)
    throw Error(ErrorKind::misuse, "the physical device is not this instance's: get it from that instance");

  const auto families = enumerate<VkQueueFamilyProperties>(FIND(vkGetPhysicalDeviceQueueFamilyProperties),
                                                           physical_device.handle);
  const auto family = std::find_if(families.begin(), families.end(), [](const VkQueueFamilyProperties& one) {
    return (one.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && (one.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  });
  if (family == families.end())
    throw Error(ErrorKind::unsupported, "the Vulkan device has no graphics queue");
  context_.queue_family = static_cast<std::uint32_t>(family - families.begin());
  if (route == Route::async_compute)
    context_.compute_queue_family = second_queue_family(families, context_.queue_family);

  std::vector<const char*> wanted(extensions.begin(), extensions.end());
  wanted.insert(wanted.end(), required_extensions(route).begin(), required_extensions(route).end());
  const auto offered = enumerate<VkExtensionProperties>(FIND(vkEnumerateDeviceExtensionProperties),
                                                        physical_device.handle, nullptr);
  std::string missing;
  for (const char* extension : wanted) {
    const auto is_it = [&](const VkExtensionProperties& one) {
      return std::strcmp(one.extensionName, extension) == 0;
    };
    if (std::none_of(offered.begin(), offered.end(), is_it))
      (missing += missing.empty() ? "" : ", ") += extension;
  }
  if (!missing.empty()) {
    throw Error(ErrorKind::unsupported, std::string(physical_device.properties.deviceName) + " lacks " +
                                            missing + ": update the driver, or use another route");
  }

  const bool two_families =
      route == Route::async_compute && context_.compute_queue_family != context_.queue_family;
  const bool two_of_one = route == Route::async_compute && !two_families;
  const std::array priorities{1.0F, 1.0F};
  const std::array<VkDeviceQueueCreateInfo, 2> queues{
      {{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, context_.queue_family, two_of_one ? 2U : 1U,
        priorities.data()},
       {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, context_.compute_queue_family, 1,
        priorities.data()}}};
  VkPhysicalDeviceVulkan12Features needed{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, features};
  needed.timelineSemaphore = VK_TRUE;
  needed.bufferDeviceAddress = runs_kernels(route) ? VK_TRUE : VK_FALSE;
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                &needed,
                                0,
                                two_families ? 2U : 1U,
                                queues.data(),
                                0,
                                nullptr,
                                static_cast<std::uint32_t>(wanted.size()),
                                wanted.data()};
  check(FIND(vkCreateDevice)(physical_device.handle, &info, nullptr, &context_.device), "vkCreateDevice");
  context_.owner = {context_.device, [wait = FIND(vkDeviceWaitIdle), destroy = FIND(vkDestroyDevice),
                                      parent = instance.instance_](VkDevice handle) mutable {
                      static_cast<void>(wait(handle));
                      destroy(handle, nullptr);
                      parent.reset();
                    }};
  FIND(vkGetDeviceQueue)(context_.device, context_.queue_family, 0, &context_.queue);
  if (route == Route::async_compute)
    FIND(vkGetDeviceQueue)(context_.device, context_.compute_queue_family, two_of_one ? 1 : 0,
                           &context_.compute_queue);
#undef FIND
}

}  // namespace interopbench::vulkan
