#include "vulkan/passes/backend.hpp"

#include "vulkan/passes/graphics.hpp"

namespace interopbench::vulkan {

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
