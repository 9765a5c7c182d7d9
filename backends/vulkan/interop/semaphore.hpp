#pragma once

#include <chrono>

#include "route/external.hpp"
#include "vulkan/interop/export.hpp"
#include "vulkan/interop/gpu.hpp"

namespace interopbench::vulkan {

/// A timeline semaphore that only Vulkan and the CPU see, and that submits to one queue signal. That queue
/// must be idle when this is destroyed.
class HostTimeline {
 public:
  using Patience = std::chrono::steady_clock::duration;

  HostTimeline(const Gpu& gpu, VkQueue queue);
  [[nodiscard]] VkSemaphore get() const noexcept { return semaphore_.get(); }
  /// Polls, since blocking waits wake up at different speeds in different APIs. Throws where the queue has
  /// run dry without reaching the value, and returns anyway when `patience` is spent.
  void wait(std::uint64_t value, Patience patience = Patience::max());

 private:
  [[nodiscard]] bool has_reached(VkSemaphore semaphore, std::uint64_t value) const;

  const Gpu& gpu_;
  VkQueue queue_;
  Owned<VkSemaphore> semaphore_;
  Owned<VkSemaphore> probe_;  ///< Signalled behind all that the queue holds.
  std::uint64_t probes_ = 0;
};

/// For waits that would otherwise never end.
[[noreturn]] void throw_not_submitted();

/// A semaphore that Vulkan exported and CUDA imported.
class SharedSemaphore {
 public:
  SharedSemaphore(const Gpu& gpu, SemaphoreKind kind, StreamCompute& compute);

  [[nodiscard]] VkSemaphore get() const noexcept { return semaphore_.get(); }
  [[nodiscard]] ImportedSemaphore& cuda() const noexcept { return *cuda_; }
  /// Once for each importer.
  [[nodiscard]] OsHandle export_handle() {
    return exporter_.semaphore(gpu_.export_semaphore, gpu_.device, get());
  }

 private:
  const Gpu& gpu_;
  Owned<VkSemaphore> semaphore_;
  Exporter exporter_;
  std::unique_ptr<ImportedSemaphore> cuda_;
};

}  // namespace interopbench::vulkan
