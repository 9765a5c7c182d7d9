#pragma once

#include "interopbench/route/external.hpp"
#include "vulkan/interop/export.hpp"
#include "vulkan/interop/gpu.hpp"

namespace interopbench::vulkan {

/// A timeline semaphore that only Vulkan and the CPU see.
class HostTimeline {
 public:
  explicit HostTimeline(const Gpu& gpu);
  [[nodiscard]] VkSemaphore get() const noexcept { return semaphore_.get(); }
  /// Polls: blocking waits wake up at different speeds in different APIs.
  void wait(std::uint64_t value) const;

 private:
  const Gpu& gpu_;
  Owned<VkSemaphore> semaphore_;
};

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
