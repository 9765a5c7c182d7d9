#include "vulkan/passes/timestamps.hpp"

namespace interopbench::vulkan {
namespace {

class TimestampQueries final : public harness::Timestamps {
 public:
  TimestampQueries(Gpu& gpu, const CommandBuffers& command_buffers, std::uint32_t count)
      : gpu_(gpu),
        command_buffers_(command_buffers),
        pool_(create(gpu.device, vkCreateQueryPool, vkDestroyQueryPool,
                     {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, count},
                     "vkCreateQueryPool")) {
    gpu.run_now([&](VkCommandBuffer setup) { vkCmdResetQueryPool(setup, pool_.get(), 0, count); });
  }

  void write(std::uint32_t index) override {
    vkCmdWriteTimestamp(command_buffers_.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(),
                        index);
  }

  std::vector<std::uint64_t> read(std::uint32_t count) override {
    std::vector<std::uint64_t> times(count);
    check(vkGetQueryPoolResults(gpu_.device, pool_.get(), 0, count, count * sizeof times[0], times.data(),
                                sizeof times[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "vkGetQueryPoolResults");
    // A double cannot hold a whole reading to the nanosecond, but it can hold a difference.
    const auto period = static_cast<double>(gpu_.physical.properties.limits.timestampPeriod);
    const std::uint64_t first = times.at(0);
    if (times.back() < first) return {};
    for (std::uint64_t& time : times)
      time = first + static_cast<std::uint64_t>(static_cast<double>(time - first) * period);
    return times;
  }

 private:
  const Gpu& gpu_;
  const CommandBuffers& command_buffers_;
  Owned<VkQueryPool> pool_;
};

}  // namespace

std::unique_ptr<harness::Timestamps> make_timestamps(Gpu& gpu, const CommandBuffers& command_buffers,
                                                     std::uint32_t count) {
  if (gpu.physical.properties.limits.timestampComputeAndGraphics == VK_FALSE) return nullptr;
  return std::make_unique<TimestampQueries>(gpu, command_buffers, count);
}

}  // namespace interopbench::vulkan
