#include "vulkan/passes/backend.hpp"

#include "support/text.hpp"
#include "vulkan/passes/graphics.hpp"

namespace interopbench::vulkan {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL keep_load_error(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* log) {
  // The loader's other errors only say that no driver is left.
  if (harness::mentions(data->pMessage, ".so") || harness::mentions(data->pMessage, ".dll"))
    static_cast<harness::MessageLog*>(log)->add(data->pMessage);
  return VK_FALSE;
}

/// The loader tells why a driver's library did not load only to a messenger that comes with the instance.
std::string load_errors(PFN_vkGetInstanceProcAddr loader) {
  harness::MessageLog log;
  const VkDebugUtilsMessengerCreateInfoEXT messenger{VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                     nullptr,
                                                     0,
                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                     VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
                                                     keep_load_error,
                                                     &log};
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo info{
      VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &messenger, 0, nullptr, 0, nullptr, 1, &extension};
  VkInstance instance = VK_NULL_HANDLE;
  if (vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS)
    reinterpret_cast<PFN_vkDestroyInstance>(loader(instance, "vkDestroyInstance"))(instance, nullptr);
  return harness::join(log.take(), "; ");
}

}  // namespace

harness::AdapterList VulkanBackend::survey() {
  harness::AdapterList survey{.loader_found = false};
  try {
    const PFN_vkGetInstanceProcAddr loader = system_loader();
    survey.loader_found = true;
    for (const PhysicalDevice& device : OwnedInstance(loader).physical_devices())
      survey.adapters.push_back(adapter_of(device));
    if (survey.adapters.empty())
      survey.problem = "the Vulkan drivers list no device: install the GPU's driver with its graphics parts";
  } catch (const Error& error) {
    survey.problem = error.what();
  }
  // After an instance that keeps the drivers loaded, since unloading one ends its GL contexts too.
  if (survey.loader_found) survey.load_errors = load_errors(system_loader());
  if (survey.adapters.empty() && !survey.load_errors.empty())
    survey.problem = "a Vulkan driver is installed, but does not load: " + survey.load_errors;
  return survey;
}

std::unique_ptr<harness::Graphics> VulkanBackend::open(const harness::OpenRequest& request) {
  for (const Route route : {Route::timeline, Route::binary, Route::host_sync, Route::in_queue,
                            Route::async_compute, Route::staged}) {
    if (vulkan::name(route) == request.route) return make_graphics(request, route);
  }
  throw Error(ErrorKind::misuse, std::string(request.route) + " is not a Vulkan route");
}

}  // namespace interopbench::vulkan
