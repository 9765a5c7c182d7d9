#pragma once

#include "vulkan/interop/gpu.hpp"

namespace interopbench::vulkan {

/// How a route on exported memory makes each side wait for the other. Uses and releases are numbered as in
/// Device, and each wait is for a signal that has been issued.
class Ordering {
 public:
  virtual ~Ordering() = default;
  virtual void cuda_waits(std::uint64_t use, std::uint64_t next_release) = 0;
  virtual void cuda_signals(std::uint64_t release) = 0;
  virtual void vulkan_waits(Semaphores& submit, std::uint64_t release, std::uint64_t next_use,
                            VkPipelineStageFlags stages) = 0;
  virtual void vulkan_signals(Semaphores& submit, std::uint64_t use) = 0;
};

[[nodiscard]] std::unique_ptr<Ordering> make_ordering(Route route, const Gpu& gpu, StreamCompute& compute);

}  // namespace interopbench::vulkan
