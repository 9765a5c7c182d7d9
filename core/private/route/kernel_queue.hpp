#pragma once

// What a Capture needs of a route whose kernels run in a Vulkan queue.

#include "interopbench/compute.hpp"
#include "interopbench/cuda_device.hpp"

namespace interopbench {

struct Launch {
  const void* kernel = nullptr;
  Extent blocks = {};
  Extent block = {};
  std::uint32_t shared_bytes = 0;
  Order order = Order::after_previous;
};

/// CUDA refuses to capture a memset or a copy at a Vulkan address. So captured code works on aliases, which
/// are CUDA's addresses of the same buffers, and each is turned back before it is recorded.
class KernelQueue : public Compute {
 public:
  [[nodiscard]] ComputeKind kind() const final { return ComputeKind::vulkan_queue; }
  [[nodiscard]] virtual const Uuid& gpu() const = 0;
  virtual void record(const Launch& launch, std::span<const std::byte> arguments) = 0;

  /// While this is on, a buffer's view has its alias, where it can have one. The GPU is CUDA's current
  /// device.
  virtual void show_aliases(bool shown) = 0;
  /// The queue's own address for an alias or for itself; zero for anything else.
  [[nodiscard]] virtual std::uint64_t queue_address(std::uint64_t address) const = 0;
  /// Whether a live image has given out that texture object, or else that surface object.
  [[nodiscard]] virtual bool has_handle(std::uint64_t handle, bool is_texture) const = 0;
  /// It grows whenever addresses cease to be valid.
  [[nodiscard]] virtual std::uint64_t buffers_destroyed() const = 0;

  /// For a buffer from `allocate`. Both block until the work that was submitted, and the copy, have finished.
  virtual void write(Storage& buffer, std::uint64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read(Storage& buffer, std::uint64_t offset, std::span<std::byte> bytes) = 0;
};

/// A stream on the queue's GPU, which becomes this thread's CUDA device.
[[nodiscard]] std::shared_ptr<StreamCompute> make_cuda_compute_for(const KernelQueue& queue);

}  // namespace interopbench
