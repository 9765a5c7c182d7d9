#include <array>
#include <cstring>

#include "glsl/shaders.hpp"
#include "raw_frame.hpp"
#include "vulkan/interop/resource.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::raw {
namespace {

using vulkan::check;

#define MAKE(Kind, ...) vulkan::create(device, vkCreate##Kind, vkDestroy##Kind, __VA_ARGS__, "vkCreate" #Kind)

constexpr VkImageSubresourceRange colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;

struct SharedImage {
  vulkan::Owned<VkDeviceMemory> memory;
  vulkan::Owned<VkImage> image;
  cudaArray_t array = nullptr;
  Cleanup cleanup;

  explicit SharedImage(VkDevice device) {
    constexpr auto type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                   nullptr, type};
    image = MAKE(Image, {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         &external,
                         0,
                         VK_IMAGE_TYPE_2D,
                         VK_FORMAT_R8G8B8A8_UNORM,
                         {1920, 1080, 1},
                         1,
                         1,
                         VK_SAMPLE_COUNT_1_BIT,
                         VK_IMAGE_TILING_OPTIMAL,
                         VK_IMAGE_USAGE_SAMPLED_BIT});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device, image.get(), &needs);
    const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr, type};
    const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, &exported,
                                                  image.get()};
    // NVIDIA's memory type 1 is the GPU's own.
    memory = vulkan::create(device, vkAllocateMemory, vkFreeMemory,
                            {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &dedicated, needs.size, 1},
                            "vkAllocateMemory");
    check(vkBindImageMemory(device, image.get(), memory.get(), 0), "vkBindImageMemory");

    cudaExternalMemoryHandleDesc handle{.type = cudaExternalMemoryHandleTypeOpaqueFd,
                                        .size = needs.size,
                                        .flags = cudaExternalMemoryDedicated};
    const VkMemoryGetFdInfoKHR get{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory.get(), type};
    check(vkGetMemoryFdKHR(device, &get, &handle.handle.fd), "vkGetMemoryFdKHR");
    cudaExternalMemory_t imported = nullptr;
    INTEROPBENCH_CUDA(cudaImportExternalMemory, &imported, &handle);
    cleanup([imported] { cudaDestroyExternalMemory(imported); });
    const cudaExternalMemoryMipmappedArrayDesc shape{
        0, {8, 8, 8, 8, cudaChannelFormatKindUnsigned}, {1920, 1080, 0}, cudaArraySurfaceLoadStore, 1};
    cudaMipmappedArray_t levels = nullptr;
    INTEROPBENCH_CUDA(cudaExternalMemoryGetMappedMipmappedArray, &levels, imported, &shape);
    cleanup([levels] { cudaFreeMipmappedArray(levels); });
    INTEROPBENCH_CUDA(cudaGetMipmappedArrayLevel, &array, levels, 0);
  }
};

struct SharedTimeline {
  vulkan::Owned<VkSemaphore> semaphore;
  cudaExternalSemaphore_t imported = nullptr;
  Cleanup cleanup;

  explicit SharedTimeline(VkDevice device) {
    constexpr auto type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr, type};
    const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, &exported,
                                             VK_SEMAPHORE_TYPE_TIMELINE};
    semaphore = MAKE(Semaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline});
    cudaExternalSemaphoreHandleDesc handle{.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd};
    const VkSemaphoreGetFdInfoKHR get{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore.get(),
                                      type};
    check(vkGetSemaphoreFdKHR(device, &get, &handle.handle.fd), "vkGetSemaphoreFdKHR");
    INTEROPBENCH_CUDA(cudaImportExternalSemaphore, &imported, &handle);
    cleanup([this] { cudaDestroyExternalSemaphore(imported); });
  }
};

struct TouchPipeline {
  vulkan::Owned<VkDescriptorSetLayout> set_layout;
  vulkan::Owned<VkPipelineLayout> layout;
  vulkan::Owned<VkPipeline> pipeline;

  explicit TouchPipeline(VkDevice device) {
    const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
        {{glsl::texture_binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
         {glsl::counters_binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
    set_layout = MAKE(DescriptorSetLayout,
                      {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                       VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 2, bindings.data()});
    VkDescriptorSetLayout set = set_layout.get();
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(harness::PassConstants)};
    layout =
        MAKE(PipelineLayout, {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set, 1, &range});
    const auto code = glsl::spirv_of(glsl::program_for(harness::Pass::check, frame_desc).first);
    const auto shader = MAKE(ShaderModule, {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                            code.size_bytes(), code.data()});
    const VkComputePipelineCreateInfo description{
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        nullptr,
        0,
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT,
         shader.get(), "main"},
        layout.get()};
    VkPipeline handle = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &description, nullptr, &handle),
          "vkCreateComputePipelines");
    pipeline = vulkan::Owned<VkPipeline>(handle, {device, vkDestroyPipeline});
  }
};

}  // namespace

std::vector<double> vulkan_timeline_round(const CudaDevice& cuda) {
  vulkan::Session session({"vulkan/timeline", cuda}, vulkan::Route::timeline);
  vulkan::Gpu& gpu = session.gpu();
  VkDevice device = gpu.device;
  const SharedImage shared(device);
  const SharedTimeline written(device);
  const SharedTimeline read(device);
  const TouchPipeline touch(device);
  const auto view =
      vulkan::make_view(gpu, shared.image.get(), frame_desc.format, VK_IMAGE_VIEW_TYPE_2D, colour);
  const auto sampler = vulkan::make_sampler(gpu);
  const vulkan::Object counters(gpu, {Resource::buffer, Format::rg32ui}, vulkan::Purpose::graphics);
  const vulkan::Object host_counters(gpu, counters.desc(), vulkan::Purpose::transfer_on_host);
  const auto pool = MAKE(CommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, gpu.queue_family});
  std::array<VkCommandBuffer, frames_per_sample> buffers{};
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                               pool.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                               frames_per_sample};
  check(vkAllocateCommandBuffers(device, &allocation, buffers.data()), "vkAllocateCommandBuffers");

  const auto hand_over = [&](VkCommandBuffer commands, bool acquiring,
                             VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL) {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       0,
                                       acquiring ? VkAccessFlags{VK_ACCESS_SHADER_READ_BIT} : 0,
                                       layout,
                                       VK_IMAGE_LAYOUT_GENERAL,
                                       acquiring ? VK_QUEUE_FAMILY_EXTERNAL : gpu.queue_family,
                                       acquiring ? gpu.queue_family : VK_QUEUE_FAMILY_EXTERNAL,
                                       shared.image.get(),
                                       colour};
    vkCmdPipelineBarrier(commands, acquiring ? all : compute, acquiring ? compute : all, 0, 0, nullptr, 0,
                         nullptr, 1, &barrier);
  };
  gpu.run_now([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, counters.buffer(), 0, VK_WHOLE_SIZE, 0);
    hand_over(commands, false, VK_IMAGE_LAYOUT_UNDEFINED);
  });

  const VkDescriptorImageInfo image{sampler.get(), view.get(), VK_IMAGE_LAYOUT_GENERAL};
  const VkDescriptorBufferInfo counted{counters.buffer(), 0, VK_WHOLE_SIZE};
  const std::array<VkWriteDescriptorSet, 2> writes{
      {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, glsl::texture_binding, 0, 1,
        VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image},
       {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, glsl::counters_binding, 0, 1,
        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &counted}}};
  harness::PassConstants constants = harness::pass_constants(frame_desc, {}, 0);
  Filler filler;

  std::vector<double> samples = time_frames([&](std::uint32_t seed, bool last) {
    const std::uint64_t frame = seed;
    cudaExternalSemaphoreWaitParams wait{};
    wait.params.fence.value = frame - 1;
    INTEROPBENCH_CUDA(cudaWaitExternalSemaphoresAsync, &read.imported, &wait, 1, filler.stream());
    filler.launch(shared.array, seed);
    cudaExternalSemaphoreSignalParams signal{};
    signal.params.fence.value = frame;
    INTEROPBENCH_CUDA(cudaSignalExternalSemaphoresAsync, &written.imported, &signal, 1, filler.stream());

    VkCommandBuffer commands = buffers.at(frame % buffers.size());
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
    hand_over(commands, true);
    constants.seed = seed;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, touch.pipeline.get());
    vkCmdPushConstants(commands, touch.layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants,
                       &constants);
    vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE, touch.layout.get(), 0, 2,
                              writes.data());
    vkCmdDispatch(commands, 1, 1, 1);
    hand_over(commands, false);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

    VkSemaphore wait_for = written.semaphore.get();
    VkSemaphore done = read.semaphore.get();
    const VkTimelineSemaphoreSubmitInfo values{
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &frame, 1, &frame};
    const VkSubmitInfo submit{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &wait_for, &all, 1, &commands, 1, &done};
    check(vkQueueSubmit(gpu.queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    for (std::uint64_t reached = 0; last && reached < frame;)
      check(vkGetSemaphoreCounterValue(device, done, &reached), "vkGetSemaphoreCounterValue");
  });

  gpu.run_now([&](VkCommandBuffer commands) {
    const VkBufferCopy whole{0, 0, sizeof(harness::CheckCounters)};
    gpu.barrier(commands, all, all);
    vkCmdCopyBuffer(commands, counters.buffer(), host_counters.buffer(), 1, &whole);
  });
  harness::CheckCounters found;
  std::memcpy(&found, host_counters.mapping(), sizeof found);
  require_right(found);
  return samples;
}

}  // namespace interopbench::raw
