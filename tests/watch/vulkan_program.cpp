// A Vulkan program whose batches wait for a semaphore that it signals only after submitting more of them.

#include <vulkan/vulkan.h>

#include <stdexcept>

namespace {

void require(VkResult result) {
  if (result < 0) throw std::runtime_error("a Vulkan call failed");
}

void run_batches(VkDevice device) {
  VkQueue queue = nullptr;
  vkGetDeviceQueue(device, 0, 0, &queue);
  const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandPool pool = nullptr;
  require(vkCreateCommandPool(device, &pool_info, nullptr, &pool));
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = nullptr;
  require(vkAllocateCommandBuffers(device, &allocation, &commands));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  require(vkBeginCommandBuffer(commands, &begin));
  require(vkEndCommandBuffer(commands));
  const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                           VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore_info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline};
  VkSemaphore semaphore = nullptr;
  require(vkCreateSemaphore(device, &semaphore_info, nullptr, &semaphore));

  for (std::uint64_t value = 1; value <= 100; ++value) {
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1,
                                               &value};
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo batch{VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &semaphore, &stages, 1, &commands};
    for (int i = 0; i < 3; ++i) require(vkQueueSubmit(queue, 1, &batch, nullptr));
    const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, semaphore, value};
    require(vkSignalSemaphore(device, &signal));
    require(vkQueueWaitIdle(queue));
  }
  vkDestroySemaphore(device, semaphore, nullptr);
  vkDestroyCommandPool(device, pool, nullptr);
}

}  // namespace

int main() try {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance = nullptr;
  require(vkCreateInstance(&instance_info, nullptr, &instance));
  std::uint32_t count = 1;
  VkPhysicalDevice adapter = nullptr;
  require(vkEnumeratePhysicalDevices(instance, &count, &adapter));
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkPhysicalDeviceTimelineSemaphoreFeatures features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, nullptr, VK_TRUE};
  const VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
  VkDevice device = nullptr;
  require(vkCreateDevice(adapter, &device_info, nullptr, &device));
  run_batches(device);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
} catch (const std::exception&) {
  return 1;
}
