#include "interopbench/vulkan.hpp"

#include <cstring>

#include "conformance/conformance.hpp"
#include "vulkan/passes/backend.hpp"
#include "vulkan/passes/loader.hpp"

namespace interopbench::conformance {

harness::Backend& backend() {
  static vulkan::VulkanBackend instance;
  return instance;
}

bool is_known_limit(const harness::Case& spec) {
  if (harness::route_named(spec.route).runs_in_queue()) {
    const bool stream_call =
        spec.method == "memcpy" || spec.method == "device-to-device" || spec.method == "register-every-frame";
    const bool no_storage =
        info(spec.format).kind == ChannelKind::srgb ||
        (spec.format == Format::d32f && spec.method != "shader-copy" && spec.method != "pixel-buffer");
    if (stream_call || no_storage) return true;
  }
  return spec.resource == Resource::renderbuffer || spec.method == "renderbuffer" ||
         spec.format == Format::rgb8 || spec.format == Format::rgba_unsized;
}

namespace {

// Synchronisation is removed underneath the product, in Vulkan's function pointers. Only waits and barriers
// go, so nothing can hang.
bool sabotaging = false;
PFN_vkGetInstanceProcAddr real_instance_proc = nullptr;
PFN_vkGetDeviceProcAddr real_device_proc = nullptr;
PFN_vkQueueSubmit real_submit = nullptr;
PFN_vkCmdPipelineBarrier real_barrier = nullptr;

VKAPI_ATTR VkResult VKAPI_CALL submit_without_waits(VkQueue queue, std::uint32_t count,
                                                    const VkSubmitInfo* submits, VkFence fence) {
  VkSubmitInfo submit = *submits;
  if (sabotaging) submit.waitSemaphoreCount = 0;
  return real_submit(queue, count, &submit, fence);
}

VKAPI_ATTR void VKAPI_CALL barrier_but_not_between_shaders(
    VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to, VkDependencyFlags flags,
    std::uint32_t memory_count, const VkMemoryBarrier* memory, std::uint32_t buffer_count,
    const VkBufferMemoryBarrier* buffers, std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  if (sabotaging && (from | to) == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) return;
  real_barrier(commands, from, to, flags, memory_count, memory, buffer_count, buffers, image_count, images);
}

template <class Function>
PFN_vkVoidFunction intercept(Function& real, PFN_vkVoidFunction found, Function replacement) {
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(replacement);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL sabotaged_device_proc(VkDevice device, const char* name) {
  const PFN_vkVoidFunction found = real_device_proc(device, name);
  if (std::strcmp(name, "vkQueueSubmit") == 0) return intercept(real_submit, found, submit_without_waits);
  if (std::strcmp(name, "vkCmdPipelineBarrier") == 0)
    return intercept(real_barrier, found, barrier_but_not_between_shaders);
  return found;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL sabotaged_instance_proc(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction found = real_instance_proc(instance, name);
  return std::strcmp(name, "vkGetDeviceProcAddr") == 0
             ? intercept(real_device_proc, found, sabotaged_device_proc)
             : found;
}

TEST(Sabotage, ARouteWithoutItsSynchronisationEndsAsWrongData) {
  if (!cuda_device()) GTEST_SKIP() << "it needs an NVIDIA GPU. " << query_cuda().problem;
  real_instance_proc = vulkan::system_loader();
  vkGetInstanceProcAddr = sabotaged_instance_proc;
  for (const char* route : {"vulkan/timeline", "vulkan/in-queue", "vulkan/async-compute"}) {
    harness::CaseRunner runner(backend(), cuda_device());
    const harness::Case spec = harness::default_case("produce", "surface", route);
    EXPECT_EQ(name(runner.run(spec, {}).status), "ok") << route;
    sabotaging = true;
    const harness::Round round = runner.run(spec, {});
    sabotaging = false;
    EXPECT_EQ(name(round.status), "wrong-data") << route << ": " << round.reason;
    EXPECT_TRUE(round.samples.empty());
  }
  vkGetInstanceProcAddr = real_instance_proc;
}

}  // namespace
}  // namespace interopbench::conformance
