// Surfaces are made for both queue families, so they cross with no transfer of ownership. One timeline for
// each direction orders the queues, and makes each side's writes visible to the other.

#include <algorithm>
#include <utility>

#include "vulkan/interop/command_buffers.hpp"
#include "vulkan/interop/queue_device.hpp"

namespace interopbench::vulkan {
namespace {

class AsyncComputeDevice final : public QueueDevice {
 public:
  explicit AsyncComputeDevice(const Context& context)
      : QueueDevice(context, Route::async_compute),
        used_(gpu_, gpu_.queue),
        released_(gpu_, gpu_.compute_queue),
        command_buffers_(gpu_, gpu_.compute_queue, gpu_.compute_queue_family) {}

  ~AsyncComputeDevice() override { static_cast<void>(gpu_.vkQueueWaitIdle(gpu_.queue)); }

  void record_kernels_into(VkCommandBuffer commands) {
    if (has_unsubmitted_work_) submit();
    callers_commands_ = commands;
    has_callers_work_ = true;
  }

  Semaphores& take_kernel_semaphores() {
    if (std::exchange(callers_commands_, VK_NULL_HANDLE) == VK_NULL_HANDLE)
      throw Error(
          ErrorKind::misuse,
          "no kernels are recorded into a command buffer of yours: call vulkan::record_kernels_into first");
    return callers_submits_.take(callers_last_release_);
  }

 private:
  [[nodiscard]] bool records_for_caller() const { return callers_commands_ != VK_NULL_HANDLE; }
  Semaphores& next_submit() { return records_for_caller() ? callers_submits_.next : own_submit_; }

  VkCommandBuffer kernel_commands() override {
    if (records_for_caller()) return callers_commands_;
    has_unsubmitted_work_ = true;
    return command_buffers_.commands();
  }

  void record(const Launch& launch, std::span<const std::byte> arguments) override {
    const auto call = detail::exclusive_call(*this);
    QueueDevice::record(launch, arguments);
    // As in a stream, a long run of launches starts before its end has been issued.
    constexpr std::uint32_t launches_per_submit = 64;
    if (!records_for_caller() && ++unsubmitted_launches_ == launches_per_submit) submit();
  }

  void submit() {
    gpu_.barrier(command_buffers_.commands(), kernel_stage, VK_PIPELINE_STAGE_HOST_BIT);
    command_buffers_.submit(own_submit_, true);
    own_submit_.clear();
    unsubmitted_launches_ = 0;
    has_unsubmitted_work_ = false;
  }

  void wait() override {
    const auto call = detail::exclusive_call(*this);
    if (std::exchange(has_callers_work_, records_for_caller()) || has_unsubmitted_work_) submit();
    command_buffers_.wait();
  }

  void run_now(const std::function<void()>& enqueue) override {
    struct Restore {
      AsyncComputeDevice& device;
      VkCommandBuffer commands;
      ~Restore() {
        device.callers_commands_ = commands;
        device.has_callers_work_ = device.has_callers_work_ || device.records_for_caller();
        device.launched_since_barrier_ = true;
      }
    } const restore{*this, std::exchange(callers_commands_, VK_NULL_HANDLE)};
    launched_since_barrier_ = true;
    enqueue();
    wait();
  }

  void begin_compute(Surfaces /*surfaces*/, std::uint64_t after_use) override {
    if (records_for_caller()) {
      // The caller may submit to both queues later, so none is waited for here.
      if (after_use > submits_.read_turns()) throw_not_submitted();
    } else {
      require_submitted(after_use);
      require_kernels_submitted(releases());
    }
    if (after_use > 0) next_submit().add_wait(used_.get(), after_use);
    gpu_.barrier(kernel_commands(), kernel_stage, kernel_stage);
    launched_since_barrier_ = false;
  }

  void end_compute(Surfaces /*surfaces*/, std::uint64_t release) override {
    next_submit().add_signal(released_.get(), release);
    if (!records_for_caller()) submit();
    (records_for_caller() ? callers_last_release_ : own_last_release_) = release;
  }

  void begin_graphics(Surfaces /*surfaces*/, Work work, std::uint64_t after_release) override {
    require_kernels_submitted(after_release);
    gpu_.barrier(commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, use_stages(work));
    if (after_release > 0) submits_.next.add_wait(released_.get(), after_release, wait_stages());
  }

  void end_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t /*use*/) override {
    restore_layouts(surfaces);
  }

  std::uint64_t end_submit() override {
    if (submits_.taken_turns() != uses()) submits_.next.add_signal(used_.get(), uses());
    return uses();
  }

  void require_kernels_submitted(std::uint64_t release) const {
    if (release <= std::max(callers_submits_.read_turns(), own_last_release_)) return;
    throw Error(
        ErrorKind::misuse,
        "the surface's last release has not been submitted, so a queue would wait for ever: submit with "
        "vulkan::take_kernel_semaphores first");
  }

  HostTimeline used_;
  HostTimeline released_;
  Semaphores own_submit_;
  std::uint64_t own_last_release_ = 0;
  std::uint32_t unsubmitted_launches_ = 0;
  bool has_unsubmitted_work_ = false;

  Submits callers_submits_;
  VkCommandBuffer callers_commands_ = VK_NULL_HANDLE;
  std::uint64_t callers_last_release_ = 0;
  bool has_callers_work_ = false;  ///< The queue may hold submits that `command_buffers_` knows nothing of.

  CommandBuffers command_buffers_;  ///< Last, since its destructor waits for the queue that uses the others.
};

AsyncComputeDevice& async_compute(Device& device) {
  auto* found = dynamic_cast<AsyncComputeDevice*>(&device);
  if (found != nullptr) return *found;
  throw Error(ErrorKind::misuse,
              std::string(device.route()) + " has no compute queue: only vulkan/async-compute does");
}

}  // namespace

void record_kernels_into(Device& device, VkCommandBuffer commands) {
  const auto call = detail::exclusive_call(device);
  async_compute(device).record_kernels_into(commands);
}

Semaphores& take_kernel_semaphores(Device& device) {
  const auto call = detail::exclusive_call(device);
  device.throw_deferred_error();
  return async_compute(device).take_kernel_semaphores();
}

std::shared_ptr<Device> make_async_compute_device(const Context& context) {
  return std::make_shared<AsyncComputeDevice>(context);
}

}  // namespace interopbench::vulkan
