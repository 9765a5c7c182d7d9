#include "vulkan/interop/recording.hpp"

#include <algorithm>
#include <utility>

namespace interopbench::vulkan {
namespace {

Recording& recording_of(Device& device) {
  auto* recording = dynamic_cast<Recording*>(&device);
  if (recording == nullptr)
    throw Error(ErrorKind::misuse, std::string(device.route()) + " is not a Vulkan route");
  return *recording;
}

VkImageMemoryBarrier transition(const SharedSurface& surface, VkImageLayout from, VkImageLayout to) {
  return {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          nullptr,
          VK_ACCESS_MEMORY_WRITE_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
          from,
          to,
          VK_QUEUE_FAMILY_IGNORED,
          VK_QUEUE_FAMILY_IGNORED,
          image_of(surface),
          whole_range(surface.desc())};
}

}  // namespace

Recording::Recording(const Context& context, Route route) : gpu_(context, route) {
  if (route != Route::in_queue) arrivals_.emplace(gpu_, gpu_.queue);
}

Semaphores& Recording::take_semaphores() {
  const std::uint64_t last_use = end_submit();
  if (arrivals_ && (awaits_every_arrival_ || (!seen_a_submit_ && last_use > submits_.taken_turns())))
    submits_.next.add_signal(arrivals_->get(), awaits_every_arrival_ ? submits_.taken() + 1 : last_use);
  commands_ = VK_NULL_HANDLE;
  return submits_.take(last_use);
}

VkCommandBuffer Recording::commands() const {
  if (commands_ != VK_NULL_HANDLE) return commands_;
  throw Error(ErrorKind::misuse, "there is no command buffer to record into: call vulkan::record_into first");
}

void Recording::require_submitted(std::uint64_t use) {
  if (use > submits_.read_turns()) throw_not_submitted();
  if (use == 0 || seen_a_submit_ || awaits_every_arrival_) return;
  // To be sure of a submit the CPU must wait for it, which only a program's first frame can afford.
  arrivals_->wait(use, std::chrono::seconds(2));
  seen_a_submit_ = true;
}

Use Recording::use_in(Device& device, std::span<const SurfaceUse> surfaces, VkPipelineStageFlags stages) {
  if (stages == 0)
    throw Error(ErrorKind::misuse, "no pipeline stage is named: name those that touch the surfaces");
  listed_.clear();
  for (const SurfaceUse& entry : surfaces) {
    for (const VkImageLayout layout : {entry.first_layout, entry.last_layout}) {
      if (layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        throw Error(ErrorKind::misuse,
                    "a use's layouts must keep the texels, so neither may be undefined or preinitialized");
    }
    listed_.push_back(entry.surface);
  }
  struct Reset {
    VkPipelineStageFlags& stages;
    ~Reset() { stages = 0; }
  } const reset{own_stages_ = stages};
  Use use = device.use(listed_);

  transitions_.clear();
  for (const SurfaceUse& entry : surfaces) {
    if (entry.surface->desc().resource == Resource::buffer) continue;
    if (entry.first_layout != VK_IMAGE_LAYOUT_GENERAL)
      transitions_.push_back(transition(*entry.surface, VK_IMAGE_LAYOUT_GENERAL, entry.first_layout));
    if (entry.last_layout != VK_IMAGE_LAYOUT_GENERAL) to_restore_.push_back(entry);
  }
  change_layouts(stages, stages);
  return use;
}

void Recording::restore_layouts(Surfaces surfaces) {
  transitions_.clear();
  std::erase_if(to_restore_, [&](const SurfaceUse& entry) {
    if (std::find(surfaces.begin(), surfaces.end(), entry.surface) == surfaces.end()) return false;
    transitions_.push_back(transition(*entry.surface, entry.last_layout, VK_IMAGE_LAYOUT_GENERAL));
    return true;
  });
  change_layouts(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

void Recording::change_layouts(VkPipelineStageFlags from, VkPipelineStageFlags to) {
  if (transitions_.empty()) return;
  gpu_.vkCmdPipelineBarrier(commands(), from, to, 0, 0, nullptr, 0, nullptr,
                            static_cast<std::uint32_t>(transitions_.size()), transitions_.data());
}

void record_into(Device& device, VkCommandBuffer commands) {
  const auto call = detail::exclusive_call(device);
  recording_of(device).record_into(commands);
}

Semaphores& take_semaphores(Device& device) {
  const auto call = detail::exclusive_call(device);
  // The command buffer may lack a barrier or name a destroyed surface.
  device.throw_deferred_error();
  return recording_of(device).take_semaphores();
}

Use use(Device& device, std::span<const SurfaceUse> surfaces, VkPipelineStageFlags stages) {
  const auto call = detail::exclusive_call(device);
  return recording_of(device).use_in(device, surfaces, stages);
}

Surface create(Device& device, const SurfaceDesc& desc, const Usage& usage) {
  const auto call = detail::exclusive_call(device);
  if (const Refusal refusal = device.why_not(desc)) throw Error(ErrorKind::unsupported, *refusal);
  return recording_of(device).share_object(desc, {usage});
}

Surface adopt(Device& device, const ExistingObject& object, const SurfaceDesc& desc) {
  const auto call = detail::exclusive_call(device);
  return recording_of(device).share_object(desc, {object.usage, &object});
}

}  // namespace interopbench::vulkan
