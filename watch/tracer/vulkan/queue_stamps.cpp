#include "watch/tracer/vulkan/queue_stamps.hpp"

namespace interopbench::tracer::vulkan {

QueueStamps::~QueueStamps() {
  collect();
  for (const Slot& slot : slots_) device_.DestroyEvent(device_.handle, slot.done, nullptr);
  device_.DestroyCommandPool(device_.handle, commands_, nullptr);
  device_.DestroyQueryPool(device_.handle, queries_, nullptr);
}

std::uint64_t QueueStamps::nanoseconds(std::uint64_t ticks) const {
  // A double would round a clock that counts from 1970 to 256 ns.
  return static_cast<std::uint64_t>(static_cast<long double>(ticks) * device_.nanoseconds_a_tick);
}

bool QueueStamps::make_pools() {
  const VkQueueFamilyProperties& family = device_.families.at(family_);
  // Other queues cannot reset a query or set an event.
  if (family.timestampValidBits == 0 ||
      (family.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) == 0)
    return false;
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family_};
  const VkQueryPoolCreateInfo queries{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                      VK_QUERY_TYPE_TIMESTAMP, static_cast<std::uint32_t>(3 * slots_.size())};
  return device_.CreateCommandPool(device_.handle, &pool, nullptr, &commands_) == VK_SUCCESS &&
         device_.CreateQueryPool(device_.handle, &queries, nullptr, &queries_) == VK_SUCCESS;
}

template <class Record>
bool QueueStamps::make_commands(VkCommandBuffer& commands, Record record_commands) {
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                               commands_, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  // A slot's event is set a moment before its submit has ended.
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  if (device_.AllocateCommandBuffers(device_.handle, &allocation, &commands) != VK_SUCCESS ||
      device_.set_loader_data(device_.handle, commands) != VK_SUCCESS ||
      device_.BeginCommandBuffer(commands, &begin) != VK_SUCCESS)
    return false;
  record_commands();
  return device_.EndCommandBuffer(commands) == VK_SUCCESS;
}

bool QueueStamps::prepare(std::uint32_t index) {
  Slot& slot = slots_.at(index);
  Bracket& bracket = slot.bracket;
  // The last stage, so that the first stamp follows the submit's semaphores whatever stage they hold back.
  constexpr VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
  const auto reset = [&] { device_.CmdResetQueryPool(bracket.reset, queries_, 3 * index, 3 * group); };
  const auto before_waits = [&] {
    device_.CmdWriteTimestamp(bracket.before_waits, stage, queries_, 3 * index + 2);
  };
  const auto before = [&] { device_.CmdWriteTimestamp(bracket.before, stage, queries_, 3 * index); };
  const auto after = [&] {
    device_.CmdWriteTimestamp(bracket.after, stage, queries_, 3 * index + 1);
    device_.CmdSetEvent(bracket.after, slot.done, stage);
  };
  const VkEventCreateInfo event{VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  return device_.CreateEvent(device_.handle, &event, nullptr, &slot.done) == VK_SUCCESS &&
         (index % group != 0 || make_commands(bracket.reset, reset)) &&
         make_commands(bracket.before_waits, before_waits) && make_commands(bracket.before, before) &&
         make_commands(bracket.after, after);
}

void QueueStamps::collect() {
  if (device_.GetCalibratedTimestampsEXT != nullptr) {
    clock_.read_if_due(Api::vulkan, [this] {
      const VkCalibratedTimestampInfoEXT domain{VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, nullptr,
                                                VK_TIME_DOMAIN_DEVICE_EXT};
      std::uint64_t ticks = 0;
      std::uint64_t deviation = 0;
      const VkResult result =
          device_.GetCalibratedTimestampsEXT(device_.handle, 1, &domain, &ticks, &deviation);
      return result == VK_SUCCESS ? nanoseconds(ticks) : 0;
    });
  }
  for (; !has_failed_ && collected_ != issued_; ++collected_) {
    const auto index = static_cast<std::uint32_t>(collected_ % slots_.size());
    const Slot& slot = slots_.at(index);
    std::array<std::uint64_t, 3> ticks{};
    const std::uint32_t count = slot.waits ? 3 : 2;
    if (device_.GetEventStatus(device_.handle, slot.done) != VK_EVENT_SET ||
        device_.GetQueryPoolResults(device_.handle, queries_, 3 * index, count, sizeof ticks, ticks.data(),
                                    sizeof ticks[0], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
      return;
    has_failed_ = device_.ResetEvent(device_.handle, slot.done) != VK_SUCCESS;
    for (std::uint32_t i = 0; i < count; ++i)
      record(Stamped{Api::vulkan, slot.number + i, nanoseconds(ticks.at(i))});
  }
}

std::optional<QueueStamps::Bracket> QueueStamps::next(Submitted& submit) {
  const auto index = static_cast<std::uint32_t>(issued_ % slots_.size());
  Slot& slot = slots_.at(index);
  has_failed_ = has_failed_ || (commands_ == VK_NULL_HANDLE && !make_pools()) ||
                (slot.bracket.before == VK_NULL_HANDLE && !prepare(index));
  if (has_failed_ || issued_ - collected_ + group > slots_.size()) return {};
  ++issued_;
  slot.number = number_stamps(3);
  slot.waits = submit.waits;
  submit.begin = slot.number;
  submit.end = slot.number + 1;
  if (submit.waits) submit.before_waits = slot.number + 2;
  return slot.bracket;
}

}  // namespace interopbench::tracer::vulkan
