#pragma once

#include <deque>
#include <span>

#include "watch/tracer/vulkan/queue_stamps.hpp"

namespace interopbench::tracer::vulkan {

/// The program's VkSubmitInfo or VkSubmitInfo2, with our command buffers around its own.
template <class Submit>
class StampedSubmits {
 public:
  /// `stamps` is null for a queue that can take none.
  StampedSubmits(std::span<const Submit> given, QueueStamps* stamps) {
    for (const Submit& submit : given) add(submit, stamps);
  }

  [[nodiscard]] std::span<const Submit> submits() const { return submits_; }

  void record_at(Span call) {
    for (Submitted& event : events_) {
      event.call = call;
      record(event);
      call.begin = call.end;
    }
  }

 private:
  static constexpr bool is_second_form = std::is_same_v<Submit, VkSubmitInfo2>;
  using Buffer = std::conditional_t<is_second_form, VkCommandBufferSubmitInfo, VkCommandBuffer>;

  static std::span<const Buffer> buffers_of(const Submit& submit) {
    if constexpr (is_second_form) {
      return {submit.pCommandBufferInfos, submit.commandBufferInfoCount};
    } else {
      return {submit.pCommandBuffers, submit.commandBufferCount};
    }
  }

  static bool waits(const Submit& submit) {
    if constexpr (is_second_form) {
      return submit.waitSemaphoreInfoCount > 0;
    } else {
      return submit.waitSemaphoreCount > 0;
    }
  }

  static void append(std::vector<Buffer>& buffers, VkCommandBuffer ours) {
    if (ours == VK_NULL_HANDLE) return;
    if constexpr (is_second_form) {
      buffers.push_back({VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, ours});
    } else {
      buffers.push_back(ours);
    }
  }

  void keep(Submit submit, const std::vector<Buffer>& buffers) {
    if constexpr (is_second_form) {
      submit.commandBufferInfoCount = static_cast<std::uint32_t>(buffers.size());
      submit.pCommandBufferInfos = buffers.data();
    } else {
      submit.commandBufferCount = static_cast<std::uint32_t>(buffers.size());
      submit.pCommandBuffers = buffers.data();
    }
    submits_.push_back(submit);
  }

  void add(const Submit& submit, QueueStamps* stamps) {
    // This structure has an entry for each command buffer.
    const auto is_of_group = [](const VkBaseInStructure& link) {
      return link.sType == VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO;
    };
    const std::span<const Buffer> theirs = buffers_of(submit);
    if (theirs.empty()) return submits_.push_back(submit);
    Submitted& event = events_.emplace_back(Submitted{.waits = waits(submit)});
    const bool can_stamp = stamps != nullptr && find_in_chain(submit.pNext, is_of_group) == nullptr;
    const auto bracket = can_stamp ? stamps->next(event) : std::nullopt;
    if (!bracket) return submits_.push_back(submit);
    std::vector<Buffer>* buffers = &lists_.emplace_back();
    append(*buffers, bracket->reset);
    if (event.waits) {
      append(*buffers, bracket->before_waits);
      keep({submit.sType}, *buffers);
      buffers = &lists_.emplace_back();
    }
    append(*buffers, bracket->before);
    buffers->insert(buffers->end(), theirs.begin(), theirs.end());
    append(*buffers, bracket->after);
    keep(submit, *buffers);
  }

  std::vector<Submit> submits_;
  std::deque<std::vector<Buffer>> lists_;
  std::vector<Submitted> events_;
};

}  // namespace interopbench::tracer::vulkan
