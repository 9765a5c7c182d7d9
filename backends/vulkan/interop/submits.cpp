#include "vulkan/interop/submits.hpp"

#include <algorithm>

namespace interopbench::vulkan {
namespace {

/// One entry for each semaphore: the signals of one submit have no order, and a timeline may not go back.
void merge(std::vector<VkSemaphoreSubmitInfo>& list, VkSemaphore semaphore, std::uint64_t value,
           VkPipelineStageFlags2 stages) {
  for (VkSemaphoreSubmitInfo& entry : list) {
    if (entry.semaphore != semaphore) continue;
    entry.value = std::max(entry.value, value);
    entry.stageMask |= stages;
    return;
  }
  list.push_back({VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, value, stages});
}

}  // namespace

void Semaphores::add_wait(VkSemaphore semaphore, std::uint64_t value, VkPipelineStageFlags stages) {
  merge(waits_, semaphore, value, stages);
}

void Semaphores::add_signal(VkSemaphore semaphore, std::uint64_t value) {
  merge(signals_, semaphore, value, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

void Semaphores::clear() noexcept {
  waits_.clear();
  signals_.clear();
}

std::span<const VkSemaphoreSubmitInfo> Semaphores::signals() const noexcept {
  if (last_read_) *last_read_ = std::max(*last_read_, number_);
  return signals_;
}

VkSubmitInfo Semaphores::submit_info(const VkCommandBuffer* commands, std::uint32_t count) {
  handles_.clear();
  values_.clear();
  stages_.clear();
  for (const auto list : {waits(), signals()}) {
    for (const VkSemaphoreSubmitInfo& entry : list) {
      handles_.push_back(entry.semaphore);
      values_.push_back(entry.value);
      stages_.push_back(static_cast<VkPipelineStageFlags>(entry.stageMask));
    }
  }
  const auto wait_count = static_cast<std::uint32_t>(waits_.size());
  const auto signal_count = static_cast<std::uint32_t>(signals_.size());
  timeline_ = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
               nullptr,
               wait_count,
               values_.data(),
               signal_count,
               values_.data() + wait_count};
  return {VK_STRUCTURE_TYPE_SUBMIT_INFO,
          handles_.empty() ? nullptr : &timeline_,
          wait_count,
          handles_.data(),
          stages_.data(),
          count,
          commands,
          signal_count,
          handles_.data() + wait_count};
}

Semaphores& Submits::take(std::uint64_t turns) {
  // A dropped submit's waits and signals are in the route's books, so they go with this one.
  if (last_read() != taken()) {
    for (std::size_t i = 0; i < std::min(own_waits_, taken_.waits_.size()); ++i)
      next.add_wait(taken_.waits_[i].semaphore, taken_.waits_[i].value);
    for (std::size_t i = 0; i < std::min(own_signals_, taken_.signals_.size()); ++i)
      next.add_signal(taken_.signals_[i].semaphore, taken_.signals_[i].value);
  }
  earlier_turns_ = read_turns();
  taken_turns_ = turns;
  taken_.waits_.swap(next.waits_);
  taken_.signals_.swap(next.signals_);
  next.clear();
  own_waits_ = taken_.waits_.size();
  own_signals_ = taken_.signals_.size();
  taken_.last_read_ = last_read_;
  ++taken_.number_;
  return taken_;
}

}  // namespace interopbench::vulkan
