#include "vulkan/interop/command_buffers.hpp"

namespace interopbench::vulkan {

CommandBuffers::CommandBuffers(const Gpu& gpu, VkQueue queue, std::uint32_t family)
    : gpu_(gpu), queue_(queue), progress_(gpu, queue) {
  for (Pool& pool : pools_) {
    pool.handle =
        create(gpu.device, gpu.vkCreateCommandPool, gpu.vkDestroyCommandPool,
               {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family}, "vkCreateCommandPool");
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                           pool.handle.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                           static_cast<std::uint32_t>(pool.buffers.size())};
    check(gpu.vkAllocateCommandBuffers(gpu.device, &info, pool.buffers.data()), "vkAllocateCommandBuffers");
  }
  begin();
}

CommandBuffers::~CommandBuffers() { static_cast<void>(gpu_.vkQueueWaitIdle(queue_)); }

void CommandBuffers::begin() {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(gpu_.vkBeginCommandBuffer(commands(), &info), "vkBeginCommandBuffer");
}

void CommandBuffers::submit(Semaphores& semaphores, bool awaitable) {
  VkCommandBuffer recorded = commands();
  check(gpu_.vkEndCommandBuffer(recorded), "vkEndCommandBuffer");
  const bool pool_spent = ++buffer_ == pools_[pool_].buffers.size();
  if (awaitable || pool_spent) semaphores.add_signal(progress_.get(), pools_[pool_].last_signal = ++signals_);
  const VkSubmitInfo info = semaphores.submit_info(&recorded);
  check(gpu_.vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");

  // The next buffer is made ready while the GPU works.
  if (pool_spent) {
    pool_ = (pool_ + 1) % pools_.size();
    buffer_ = 0;
    progress_.wait(pools_[pool_].last_signal);
    check(gpu_.vkResetCommandPool(gpu_.device, pools_[pool_].handle.get(), 0), "vkResetCommandPool");
  }
  begin();
}

}  // namespace interopbench::vulkan
