#include "gpu/raw_vulkan.hpp"

#include <array>
#include <cstring>
#include <deque>

#include "glsl/shaders.hpp"

namespace interopbench::raw {
namespace {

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

class LoadDraws {
 public:
  LoadDraws(vulkan::Gpu& gpu, const harness::Load& load)
      : gpu_(gpu),
        load_(load),
        pipelines_(gpu),
        target_(gpu, harness::load_target, vulkan::Purpose::graphics),
        view_(vulkan::make_view(gpu, target_.image(), Format::rgba8, VK_IMAGE_VIEW_TYPE_2D, colour)) {}

  void record(VkCommandBuffer commands) {
    if (load_.launches == 0) return;
    constexpr VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    gpu_.barrier(commands, output, output);
    const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                               .imageView = view_.get(),
                                               .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkRect2D area{{}, {harness::load_target.extent.width, load_.rows}};
    const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &attachment};
    const VkViewport viewport{0, 0, static_cast<float>(area.extent.width), static_cast<float>(load_.rows),
                              0, 1};
    vkCmdBeginRendering(commands, &rendering);
    pipelines_.bind(commands, harness::Pass::load, harness::load_target, harness::load_constants(load_), {});
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    for (std::uint32_t i = 0; i < load_.launches; ++i) vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
  }

 private:
  const vulkan::Gpu& gpu_;
  harness::Load load_;
  vulkan::Pipelines pipelines_;
  vulkan::Object target_;
  vulkan::Owned<VkImageView> view_;
};

}  // namespace

Times vulkan_timeline_round(const CudaDevice& cuda, const Job& job) {
  vulkan::Session session({"vulkan/timeline", cuda}, vulkan::Route::timeline);
  vulkan::Gpu& gpu = session.gpu();
  VkDevice device = gpu.device;
  std::deque<SharedImage> ring;
  while (ring.size() < job.spec.in_flight) ring.emplace_back(gpu);
  LoadDraws load(gpu, job.graphics_load);
  const SharedTimeline written(device);
  const SharedTimeline read(device);
  const TouchPipeline touch(device);
  const auto sampler = vulkan::make_sampler(gpu);
  const vulkan::Object counters(gpu, {Resource::buffer, Format::rg32ui}, vulkan::Purpose::graphics);
  const vulkan::Object host_counters(gpu, counters.desc(), vulkan::Purpose::transfer_on_host);
  const auto pool = MAKE(CommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, gpu.queue_family});
  std::array<VkCommandBuffer, max_queued_frames> buffers{};
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                               pool.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                               max_queued_frames};
  check(vkAllocateCommandBuffers(device, &allocation, buffers.data()), "vkAllocateCommandBuffers");

  constexpr Reader shader{compute, VK_ACCESS_SHADER_READ_BIT};
  gpu.run_now([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, counters.buffer(), 0, VK_WHOLE_SIZE, 0);
    for (const SharedImage& shared : ring)
      shared.hand_over(gpu, commands, shader, false, VK_IMAGE_LAYOUT_UNDEFINED);
  });

  VkDescriptorImageInfo image{sampler.get(), VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL};
  const VkDescriptorBufferInfo counted{counters.buffer(), 0, VK_WHOLE_SIZE};
  const std::array<VkWriteDescriptorSet, 2> writes{
      {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, glsl::texture_binding, 0, 1,
        VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image},
       {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, glsl::counters_binding, 0, 1,
        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &counted}}};
  harness::PassConstants constants = harness::pass_constants(frame_desc, {}, 0);
  CudaSide cuda_side(job);

  // Alone, graphics reads the last frame again, and waits for nothing.
  const auto graphics = [&](std::uint64_t frame, bool wait, bool alone) {
    const SharedImage& shared = ring[constants.seed % ring.size()];
    VkCommandBuffer commands = buffers.at(frame % buffers.size());
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
    shared.hand_over(gpu, commands, shader, true);
    image.imageView = shared.view.get();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, touch.pipeline.get());
    vkCmdPushConstants(commands, touch.layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants,
                       &constants);
    vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE, touch.layout.get(), 0, 2,
                              writes.data());
    vkCmdDispatch(commands, 1, 1, 1);
    load.record(commands);
    shared.hand_over(gpu, commands, shader, false);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

    VkSemaphore wait_for = written.semaphore.get();
    VkSemaphore done = read.semaphore.get();
    const std::uint32_t waits = alone ? 0 : 1;
    const std::uint32_t signals = alone && !wait ? 0 : 1;
    const VkTimelineSemaphoreSubmitInfo values{
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, &frame, signals, &frame};
    const VkSubmitInfo submit{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, waits, &wait_for, &all, 1, &commands, signals, &done};
    check(vkQueueSubmit(gpu.queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    for (std::uint64_t reached = 0; wait && reached < frame;)
      check(vkGetSemaphoreCounterValue(device, done, &reached), "vkGetSemaphoreCounterValue");
  };
  std::uint32_t acquired = 0;
  const auto acquire = [&](std::uint32_t frame) {
    if (std::exchange(acquired, frame) != frame)
      read.cuda_waits(frame - std::min(frame, job.spec.in_flight), cuda_side.stream());
    return ring[frame % ring.size()].array;
  };
  const auto acquire_ahead = [&](std::uint32_t frame) {
    acquire(frame + 1);
    cuda_side.wake();
  };
  const Frame both_sides = [&](std::uint32_t frame, bool wait) {
    cuda_side.take_turn([&] { return acquire(frame); }, constants.seed = frame);
    written.cuda_signals(frame, cuda_side.stream());
    graphics(frame, wait, false);
  };
  const auto read_counters = [&] {
    gpu.run_now([&](VkCommandBuffer commands) {
      const VkBufferCopy whole{0, 0, sizeof(harness::CheckCounters)};
      gpu.barrier(commands, all, all);
      vkCmdCopyBuffer(commands, counters.buffer(), host_counters.buffer(), 1, &whole);
    });
    harness::CheckCounters found;
    std::memcpy(&found, host_counters.mapping(), sizeof found);
    return found;
  };
  return time_program(job, cuda_side,
                      {both_sides, [&](std::uint32_t frame, bool wait) { graphics(frame, wait, true); },
                       read_counters, acquire_ahead});
}

}  // namespace interopbench::raw
