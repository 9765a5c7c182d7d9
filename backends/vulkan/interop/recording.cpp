#include "vulkan/interop/recording.hpp"

#include <utility>

namespace interopbench::vulkan {
namespace {

Recording& recording_of(Device& device) {
  auto* recording = dynamic_cast<Recording*>(&device);
  if (recording == nullptr)
    throw Error(ErrorKind::misuse, std::string(device.route()) + " is not a Vulkan route");
  return *recording;
}

}  // namespace

void Semaphores::add_wait(VkSemaphore semaphore, std::uint64_t value) {
  waits_.push_back(semaphore);
  wait_values_.push_back(value);
  wait_stages_.push_back(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

void Semaphores::add_signal(VkSemaphore semaphore, std::uint64_t value) {
  signals_.push_back(semaphore);
  signal_values_.push_back(value);
}

void Semaphores::clear() noexcept {
  waits_.clear();
  wait_values_.clear();
  wait_stages_.clear();
  signals_.clear();
  signal_values_.clear();
}

VkSubmitInfo Semaphores::submit_info(const VkCommandBuffer* commands, std::uint32_t count) {
  const auto waits = static_cast<std::uint32_t>(waits_.size());
  const auto signals = static_cast<std::uint32_t>(signals_.size());
  values_ = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
             nullptr,
             waits,
             wait_values_.data(),
             signals,
             signal_values_.data()};
  return {VK_STRUCTURE_TYPE_SUBMIT_INFO,
          waits + signals > 0 ? &values_ : nullptr,
          waits,
          waits_.data(),
          wait_stages_.data(),
          count,
          commands,
          signals,
          signals_.data()};
}

Semaphores& Recording::take_semaphores() {
  end_submit();
  commands_ = VK_NULL_HANDLE;
  std::swap(next_, taken_);
  next_.clear();
  return taken_;
}

VkCommandBuffer Recording::commands() const {
  if (commands_ != VK_NULL_HANDLE) return commands_;
  throw Error(ErrorKind::misuse, "there is no command buffer to record into: call vulkan::record_into first");
}

void Recording::require_submitted(bool submitted) {
  if (submitted) return;
  throw Error(ErrorKind::misuse,
              "the surface's last use has not been submitted, so CUDA would wait for ever: submit with "
              "vulkan::take_semaphores first");
}

void record_into(Device& device, VkCommandBuffer commands) { recording_of(device).record_into(commands); }

Semaphores& take_semaphores(
    Device& device) {  // The command buffer may lack a barrier or name a destroyed surface.
  device.throw_deferred_error();
  return recording_of(device).take_semaphores();
}

}  // namespace interopbench::vulkan
