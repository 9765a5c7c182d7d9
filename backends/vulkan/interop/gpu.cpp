#include "vulkan/interop/gpu.hpp"

#include <cstring>

#include "vulkan/interop/export.hpp"

namespace interopbench::vulkan {

PhysicalDevice describe(PFN_vkGetPhysicalDeviceProperties2 get_properties, VkPhysicalDevice handle) {
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, &driver};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
  get_properties(handle, &properties);
  PhysicalDevice device{
      handle, properties.properties, {}, std::string(driver.driverName) + " " + driver.driverInfo};
  std::memcpy(device.uuid.data(), ids.deviceUUID, device.uuid.size());
  return device;
}

VkPipelineStageFlags stages_of(Work work) {
  if (work == Work::any) return VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkPipelineStageFlags stages = 0;
  if (includes(work, Work::compute)) stages |= VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  if (includes(work, Work::transfer)) stages |= VK_PIPELINE_STAGE_TRANSFER_BIT;
  if (includes(work, Work::draw)) stages |= VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
  return stages;
}

void throw_no_second_queue() {
  throw Error(
      ErrorKind::unsupported,
      "vulkan/async-compute needs a second queue that can compute, as Context::compute_queue, and this "
      "device has none: use vulkan/in-queue");
}

Gpu::Gpu(const Context& context, Route route) : Context(context) {
  if (get_proc == nullptr || instance == nullptr || physical_device == nullptr || device == nullptr ||
      queue == nullptr) {
    throw Error(ErrorKind::misuse,
                "a handle in the vulkan::Context is null: fill in all of them, and take none from a "
                "moved-from OwnedDevice");
  }
#define INTEROPBENCH_LOAD(function) function = INTEROPBENCH_VK_FIND(get_proc, instance, function);
  INTEROPBENCH_VK_INSTANCE_FUNCTIONS(INTEROPBENCH_LOAD)
#undef INTEROPBENCH_LOAD
#define INTEROPBENCH_LOAD(function) function = INTEROPBENCH_VK_FIND(vkGetDeviceProcAddr, device, function);
  INTEROPBENCH_VK_DEVICE_FUNCTIONS(INTEROPBENCH_LOAD)
#undef INTEROPBENCH_LOAD
  export_memory = vkGetDeviceProcAddr(device, memory_export_function);
  export_semaphore = vkGetDeviceProcAddr(device, semaphore_export_function);

  if (vkWaitSemaphores == nullptr || vkGetPhysicalDeviceProperties2 == nullptr) {
    throw Error(ErrorKind::misuse, "sharing needs Vulkan 1.2: raise VkApplicationInfo::apiVersion");
  }
  if (route == Route::async_compute) {
    const auto families =
        enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical_device);
    if (compute_queue == VK_NULL_HANDLE || compute_queue == queue ||
        compute_queue_family >= families.size() ||
        (families[compute_queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0)
      throw_no_second_queue();
    if (compute_queue_family != queue_family) concurrent_families = {queue_family, compute_queue_family};
  }
  const bool enabled =
      runs_kernels(route) ? vkCmdCuLaunchKernelNVX != nullptr && vkGetImageViewHandleNVX != nullptr
      : route == Route::host_sync
          ? export_memory != nullptr
          : route == Route::staged || (export_memory != nullptr && export_semaphore != nullptr);
  if (!enabled) {
    std::string message = std::string(name(route)) + " needs these extensions enabled on the VkDevice:";
    for (const char* extension : required_extensions(route)) (message += ' ') += extension;
    throw Error(ErrorKind::unsupported, message);
  }
  physical = describe(vkGetPhysicalDeviceProperties2, physical_device);

  setup_pool_ =
      create(device, vkCreateCommandPool, vkDestroyCommandPool,
             {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, queue_family}, "vkCreateCommandPool");
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                               setup_pool_.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check(vkAllocateCommandBuffers(device, &allocation, &setup_commands_), "vkAllocateCommandBuffers");
}

void Gpu::run_now(const std::function<void(VkCommandBuffer)>& record) {
  check(vkResetCommandPool(device, setup_pool_.get(), 0), "vkResetCommandPool");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(setup_commands_, &begin), "vkBeginCommandBuffer");
  record(setup_commands_);
  barrier(setup_commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);
  check(vkEndCommandBuffer(setup_commands_), "vkEndCommandBuffer");
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &setup_commands_};
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
  wait_idle();
}

void Gpu::barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to) const {
  // Between shaders alone, naming their accesses spares the driver the flushes that other units would need.
  const bool shaders = (from | to) == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkAccessFlags write = shaders ? VK_ACCESS_SHADER_WRITE_BIT : VK_ACCESS_MEMORY_WRITE_BIT;
  const VkAccessFlags read =
      shaders ? VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT : VK_ACCESS_MEMORY_READ_BIT;
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, write, read | write};
  vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace interopbench::vulkan
