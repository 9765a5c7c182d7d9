#include <cstring>

#include "gpu/raw_vulkan.hpp"
#include "program.hpp"

namespace interopbench::watched {

void run_vulkan(const CudaDevice& cuda, Program& program) {
  using namespace raw;
  vulkan::Session session({"vulkan/timeline", cuda}, vulkan::Route::timeline);
  vulkan::Gpu& gpu = session.gpu();
  VkDevice device = gpu.device;
  const SharedTimeline written(device);
  const SharedTimeline read(device);
  const vulkan::Object log(gpu, {Resource::buffer, Format::r32ui, {program.frames + 1}},
                           vulkan::Purpose::transfer_on_host);
  const std::uint32_t query_count = program.stamps ? 2 * (program.frames + 1) : 1;
  const auto queries = MAKE(QueryPool, {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                        VK_QUERY_TYPE_TIMESTAMP, query_count});
  const auto pool = MAKE(CommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, gpu.queue_family});
  std::array<VkCommandBuffer, 3> buffers{};
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                               pool.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY, buffers.size()};
  check(vkAllocateCommandBuffers(device, &allocation, buffers.data()), "vkAllocateCommandBuffers");

  std::optional<SharedImage> shared;
  constexpr Reader copy{all, VK_ACCESS_TRANSFER_READ_BIT};
  const auto finish = [&] { check(vkQueueWaitIdle(gpu.queue), "vkQueueWaitIdle"); };
  const auto share = [&] {
    finish();
    program.forget_arrays();
    shared.emplace(gpu);
    gpu.run_now([&](VkCommandBuffer commands) {
      shared->hand_over(gpu, commands, copy, false, VK_IMAGE_LAYOUT_UNDEFINED);
    });
  };
  share();
  gpu.run_now(
      [&](VkCommandBuffer commands) { vkCmdResetQueryPool(commands, queries.get(), 0, query_count); });

  const std::uint32_t turns = program.mode == "both-ways" ? 2 : 1;
  // The tracer can put no timestamp into such a submit, as it can put none into a transfer queue.
  const std::uint32_t first_device = 0;
  const std::uint32_t device_mask = 1;
  const VkDeviceGroupSubmitInfo in_group{VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                         nullptr,
                                         1,
                                         &first_device,
                                         1,
                                         &device_mask,
                                         1,
                                         &first_device};
  const auto turn = [&](std::uint32_t number, std::uint64_t value) {
    VkSemaphore done = read.semaphore.get();
    const std::uint64_t reusable = value - std::min<std::uint64_t>(value, buffers.size());
    const VkSemaphoreWaitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &done, &reusable};
    check(vkWaitSemaphores(device, &wait, UINT64_MAX), "vkWaitSemaphores");

    read.cuda_waits(value - 1, program.stream());
    value % turns == 1 % turns ? program.take_turn(shared->array, frame_desc.extent, number)
                               : program.compute_briefly();
    written.cuda_signals(value, program.stream());

    VkCommandBuffer commands = buffers.at(value % buffers.size());
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
    shared->hand_over(gpu, commands, copy, true);
    if (program.stamps)
      vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries.get(), 2 * number);
    const VkBufferImageCopy texel{
        4 * VkDeviceSize{number}, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {1, 1, 1}};
    vkCmdCopyImageToBuffer(commands, shared->image.get(), VK_IMAGE_LAYOUT_GENERAL, log.buffer(), 1, &texel);
    shared->hand_over(gpu, commands, copy, false);
    if (program.stamps)
      vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries.get(), 2 * number + 1);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
    VkSemaphore ready = written.semaphore.get();
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               program.mode == "unstamped" ? &in_group : nullptr,
                                               1,
                                               &value,
                                               1,
                                               &value};
    const VkSubmitInfo submit{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &ready, &all, 1, &commands, 1, &done};
    check(vkQueueSubmit(gpu.queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
  };
  const auto frame = [&](std::uint32_t number) {
    if (program.mode == "register-every-frame") share();
    for (std::uint32_t i = 1; i <= turns; ++i) turn(number, (number - 1) * turns + i);
  };
  program.run(frame, finish, [&] {
    std::vector<std::uint64_t> times(query_count);
    check(vkGetQueryPoolResults(device, queries.get(), 2, query_count - 2, 8 * (times.size() - 2),
                                &times.at(2), 8, VK_QUERY_RESULT_64_BIT),
          "vkGetQueryPoolResults");
    return times;
  });
  program.forget_arrays();

  std::vector<std::uint32_t> logged(program.frames + 1);
  std::memcpy(logged.data(), log.mapping(), 4 * logged.size());
  for (std::uint32_t number = 1; number <= program.frames; ++number) {
    if (logged[number] != number) throw std::runtime_error("a frame had wrong pixels");
  }
}

}  // namespace interopbench::watched
