#include "vulkan/passes/session.hpp"

#include <fmt/format.h>

#include <mutex>

namespace interopbench::vulkan {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL keep_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                            VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                            const VkDebugUtilsMessengerCallbackDataEXT* data, void* log) {
  // The layers also report from threads of their own.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  static_cast<harness::MessageLog*>(log)->add(data->pMessage);
  return VK_FALSE;
}

PhysicalDevice choose(const OwnedInstance& instance, const harness::OpenRequest& request) {
  std::vector<harness::Adapter> others;
  std::vector<PhysicalDevice> other_devices;
  for (const PhysicalDevice& device : instance.physical_devices()) {
    if (device.properties.apiVersion < VK_API_VERSION_1_3) continue;
    if (!request.cuda || device.uuid == request.cuda->uuid) return device;
    others.push_back(adapter_of(device));
    other_devices.push_back(device);
  }
  if (!others.empty()) return other_devices.at(harness::choose_other_adapter("Vulkan", others, request));
  throw Error(ErrorKind::unavailable,
              "no device has a Vulkan 1.3 driver: install the GPU's driver with its graphics parts, or Mesa "
              "(mesa-vulkan-drivers)");
}

}  // namespace

harness::Adapter adapter_of(const PhysicalDevice& device) {
  const VkPhysicalDeviceProperties& properties = device.properties;
  const std::uint32_t version = properties.apiVersion;
  return {.name = properties.deviceName,
          .vendor = properties.vendorID == 0x10de ? "NVIDIA" : fmt::format("{:#x}", properties.vendorID),
          .api_version = fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                                     VK_API_VERSION_PATCH(version)),
          .driver = device.driver,
          .uuid = device.uuid,
          .software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
          .integrated = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU};
}

Session::Session(const harness::OpenRequest& request, Route route) {
  if (request.window) window_.emplace(Window::Kind::plain);
  make_instance(request.validate);

  std::vector<const char*> extensions{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
  if (window_) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  VkPhysicalDeviceDynamicRenderingFeatures rendering{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, nullptr, VK_TRUE};
  device_.emplace(*instance_, choose(*instance_, request), route, extensions, &rendering);
  volkLoadDevice(device_->context().device);
  gpu_.emplace(device_->context(), route);
}

void Session::make_instance(bool validate) {
  const PFN_vkGetInstanceProcAddr loader = system_loader();
  std::vector<const char*> extensions = window_ ? window_->vulkan_extensions() : std::vector<const char*>{};
  std::vector<const char*> layers;
  const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &hazards};
  if (validate) {
    layers.push_back("VK_LAYER_KHRONOS_validation");
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
  }
  instance_.emplace(loader, extensions, layers, validate ? &features : nullptr);
  volkLoadInstanceOnly(instance_->get());
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT info{
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      nullptr,
      0,
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      keep_message,
      &messages_};
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(vkCreateDebugUtilsMessengerEXT(instance_->get(), &info, nullptr, &messenger),
        "vkCreateDebugUtilsMessengerEXT");
  messenger_ = Owner<VkDebugUtilsMessengerEXT, MessengerDeleter>(messenger, {instance_->get()});
}

}  // namespace interopbench::vulkan
