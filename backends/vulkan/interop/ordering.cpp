#include "vulkan/interop/ordering.hpp"

#include <array>

#include "vulkan/interop/binary_semaphores.hpp"

namespace interopbench::vulkan {
namespace {

/// One timeline for each direction: on a single one, each side would wait for the other's newest work.
class Timelines final : public Ordering {
 public:
  Timelines(const Gpu& gpu, StreamCompute& compute)
      : uses_(gpu, SemaphoreKind::timeline, compute), releases_(gpu, SemaphoreKind::timeline, compute) {}

  void cuda_waits(std::uint64_t use, std::uint64_t /*next_release*/) override {
    if (use <= waited_use_) return;
    uses_.cuda().wait(use);
    waited_use_ = use;
  }
  void cuda_signals(std::uint64_t release) override { releases_.cuda().signal(release); }

  void vulkan_waits(Semaphores& submit, std::uint64_t release, std::uint64_t /*next_use*/,
                    VkPipelineStageFlags stages) override {
    if (release <= waited_release_) return;
    submit.add_wait(releases_.get(), release, stages);
    waited_release_ = release;
  }
  void vulkan_signals(Semaphores& submit, std::uint64_t use) override { submit.add_signal(uses_.get(), use); }

 private:
  SharedSemaphore uses_;
  SharedSemaphore releases_;
  std::uint64_t waited_use_ = 0;
  std::uint64_t waited_release_ = 0;
};

class Binaries final : public Ordering {
 public:
  Binaries(const Gpu& gpu, StreamCompute& compute) : gpu_(gpu), semaphores_(gpu, compute) {}

  void cuda_waits(std::uint64_t use, std::uint64_t next_release) override {
    semaphores_.cuda_waits(use, next_release, [this](std::size_t number) {
      Semaphores overdue;
      overdue.add_signal(semaphores_[number].get());
      const VkSubmitInfo submit = overdue.submit_info(nullptr, 0);
      check(gpu_.vkQueueSubmit(gpu_.queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    });
  }
  void cuda_signals(std::uint64_t release) override { semaphores_.cuda_signals(release); }

  void vulkan_waits(Semaphores& submit, std::uint64_t release, std::uint64_t next_use,
                    VkPipelineStageFlags stages) override {
    while (const auto number = semaphores_.next_graphics_wait(release, next_use))
      submit.add_wait(semaphores_[*number].get(), 0, stages);
  }
  void vulkan_signals(Semaphores& submit, std::uint64_t use) override {
    if (const auto number = semaphores_.graphics_signal(use)) submit.add_signal(semaphores_[*number].get());
  }

 private:
  const Gpu& gpu_;
  BinarySemaphores semaphores_;
};

class HostWaits final : public Ordering {
 public:
  HostWaits(const Gpu& gpu, StreamCompute& compute) : uses_(gpu, gpu.queue) {
    for (std::unique_ptr<Fence>& fence : releases_) fence = compute.make_fence();
  }

  void cuda_waits(std::uint64_t use, std::uint64_t /*next_release*/) override { uses_.wait(use); }
  void cuda_signals(std::uint64_t release) override { fence_of(release).record(); }
  void vulkan_waits(Semaphores& /*submit*/, std::uint64_t release, std::uint64_t /*next_use*/,
                    VkPipelineStageFlags /*stages*/) override {
    if (release > 0) fence_of(release).wait();
  }
  void vulkan_signals(Semaphores& submit, std::uint64_t use) override { submit.add_signal(uses_.get(), use); }

 private:
  // A fence that has been reused stands for a later release, which is safe to wait for instead.
  Fence& fence_of(std::uint64_t release) { return *releases_[release % releases_.size()]; }

  HostTimeline uses_;
  std::array<std::unique_ptr<Fence>, 64> releases_;
};

}  // namespace

std::unique_ptr<Ordering> make_ordering(Route route, const Gpu& gpu, StreamCompute& compute) {
  if (route == Route::timeline) return std::make_unique<Timelines>(gpu, compute);
  if (route == Route::binary) return std::make_unique<Binaries>(gpu, compute);
  if (route == Route::host_sync) return std::make_unique<HostWaits>(gpu, compute);
  throw Error(ErrorKind::misuse, "this route does not share exported memory");
}

}  // namespace interopbench::vulkan
