#include <cstring>

#include "conformance/expect_error.hpp"
#include "gpu/sabotage.hpp"
#include "interopbench/vulkan.hpp"
#include "vulkan/passes/loader.hpp"

namespace interopbench::conformance {
namespace {

// Synchronisation is removed underneath the product, in Vulkan's function pointers. Barriers go, and waits
// move behind the work that needed them. Each signal still meets its wait, so nothing can hang.
bool has_descriptor_heaps = false;
PFN_vkGetInstanceProcAddr real_instance_proc = nullptr;
PFN_vkGetDeviceProcAddr real_device_proc = nullptr;
PFN_vkEnumerateDeviceExtensionProperties real_extensions = nullptr;
PFN_vkQueueSubmit real_submit = nullptr;
PFN_vkCmdPipelineBarrier real_barrier = nullptr;

VKAPI_ATTR VkResult VKAPI_CALL submit_and_then_wait(VkQueue queue, std::uint32_t count,
                                                    const VkSubmitInfo* submits, VkFence fence) {
  if (!sabotaging || submits->waitSemaphoreCount == 0) return real_submit(queue, count, submits, fence);
  std::array halves{VkSubmitInfo{VK_STRUCTURE_TYPE_SUBMIT_INFO}, *submits};
  halves[0].commandBufferCount = std::exchange(halves[1].commandBufferCount, 0);
  halves[0].pCommandBuffers = submits->pCommandBuffers;
  return real_submit(queue, 2, halves.data(), fence);
}

VKAPI_ATTR void VKAPI_CALL barrier_but_not_between_shaders(
    VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to, VkDependencyFlags flags,
    std::uint32_t memory_count, const VkMemoryBarrier* memory, std::uint32_t buffer_count,
    const VkBufferMemoryBarrier* buffers, std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  if (sabotaging && (from | to) == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) return;
  real_barrier(commands, from, to, flags, memory_count, memory, buffer_count, buffers, image_count, images);
}

VKAPI_ATTR VkResult VKAPI_CALL with_descriptor_heaps(VkPhysicalDevice gpu, const char* layer,
                                                     std::uint32_t* count,
                                                     VkExtensionProperties* extensions) {
  const VkResult result = real_extensions(gpu, layer, count, extensions);
  if (has_descriptor_heaps && extensions != nullptr) extensions[*count] = {"VK_EXT_descriptor_heap", 1};
  if (has_descriptor_heaps) ++*count;
  return result;
}

template <class Function>
PFN_vkVoidFunction intercept(Function& real, PFN_vkVoidFunction found, Function replacement) {
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(replacement);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL sabotaged_device_proc(VkDevice device, const char* name) {
  const PFN_vkVoidFunction found = real_device_proc(device, name);
  if (has_descriptor_heaps && std::strcmp(name, "vkCmdBindResourceHeapEXT") == 0) return [] {};
  if (std::strcmp(name, "vkQueueSubmit") == 0) return intercept(real_submit, found, submit_and_then_wait);
  if (std::strcmp(name, "vkCmdPipelineBarrier") == 0)
    return intercept(real_barrier, found, barrier_but_not_between_shaders);
  return found;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL sabotaged_instance_proc(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction found = real_instance_proc(instance, name);
  if (std::strcmp(name, "vkEnumerateDeviceExtensionProperties") == 0)
    return intercept(real_extensions, found, with_descriptor_heaps);
  return std::strcmp(name, "vkGetDeviceProcAddr") == 0
             ? intercept(real_device_proc, found, sabotaged_device_proc)
             : found;
}

TEST(Sabotage, ARouteWithoutItsSynchronisationEndsAsWrongData) {
  if (!cuda_device()) GTEST_SKIP() << "it needs an NVIDIA GPU. " << query_cuda().problem;
  real_instance_proc = vulkan::system_loader();
  vkGetInstanceProcAddr = sabotaged_instance_proc;
  for (const char* route : {"vulkan/timeline", "vulkan/binary", "vulkan/in-queue", "vulkan/async-compute"})
    expect_sabotage_to_show(backend(), route);
  vkGetInstanceProcAddr = real_instance_proc;
}

TEST(Sabotage, ADeviceWithDescriptorHeapsIsRefusedKernelsInItsCommandBuffers) {
  if (!cuda_device()) GTEST_SKIP() << "it needs an NVIDIA GPU. " << query_cuda().problem;
  real_instance_proc = vulkan::system_loader();
  vkGetInstanceProcAddr = sabotaged_instance_proc;
  has_descriptor_heaps = true;
  expect_error("use vulkan/async-compute", [] { return backend().open({"vulkan/in-queue", cuda_device()}); });
  EXPECT_NO_THROW(static_cast<void>(backend().open({"vulkan/async-compute", cuda_device()})));
  has_descriptor_heaps = false;
  vkGetInstanceProcAddr = real_instance_proc;
}

}  // namespace
}  // namespace interopbench::conformance
