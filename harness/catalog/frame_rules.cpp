// What makes a frame possible.

#include <map>
#include <utility>

#include "catalog/user_frame.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

/// Bounds the work of checking a frame, and of running it.
constexpr std::size_t max_mentions = 16'384;

void require_surfaces(const UserFrame& frame) {
  if (frame.surfaces.empty() || frame.surfaces.size() > max_frame_surfaces)
    throw UsageError(fmt::format("it has {} surfaces, and a frame has 1 to {}", frame.surfaces.size(),
                                 max_frame_surfaces));
  double bytes = 0;
  for (const FrameSurface& surface : frame.surfaces) {
    Refusal refusal = why_invalid(surface.desc());
    if (!refusal) bytes += static_cast<double>(surface.desc().bytes());
    if (bytes > max_frame_bytes)
      refusal = fmt::format("with it the surfaces are over the limit of {} GB", max_frame_bytes / 1e9);
    if (is_packed_rgb(surface.format) || info(surface.format).kind == ChannelKind::depth)
      refusal = "a replay takes colour formats of 1, 2 or 4 channels: use one of as many bytes, such as r32f";
    if (!surface.is_shared() && surface.direction == Direction::both)
      refusal = "a trip through the host has one direction: give each its own surface";
    if (refusal) throw UsageError(fmt::format("the surface {}: {}", quote(surface.name), *refusal));
  }
}

/// Follows the steps in order.
class Walk {
 public:
  explicit Walk(const UserFrame& frame) : frame_(frame), acquired_by_(frame.surfaces.size()) {}

  void take(const Step& step) {
    if (step.names_surfaces() == step.surfaces.empty())
      throw UsageError(step.surfaces.empty() ? "it needs \"surfaces\"" : "it takes no surfaces");
    if ((step.ms > 0 && !step.takes_ms()) || (step.launch_ms > 0 && !step.is(Action::cuda)))
      throw UsageError("it takes no such time: put the program's own time into a cpu step");
    mentions_ += step.surfaces.size();
    if (mentions_ > max_mentions)
      throw UsageError(fmt::format("with it the steps name surfaces over {} times", max_mentions));
    if (step.is(Action::acquire_ahead) && &step != &frame_.steps.back())
      throw UsageError("it must be the last step");
    add_time(step.is(Action::cuda, Action::draw) ? step.action : Action::cpu, step.ms);
    add_time(Action::cpu, step.launch_ms);
    for (auto surface = step.surfaces.begin(); surface != step.surfaces.end(); ++surface) {
      if (std::find(step.surfaces.begin(), surface, *surface) != surface) refuse(*surface, "is listed twice");
      take(step, *surface);
    }
    if (step.is(Action::release)) release(step);
  }

  /// Null where nothing is held.
  [[nodiscard]] const Step* open_acquire() const {
    const auto found = std::find_if(acquired_by_.begin(), acquired_by_.end(),
                                    [](const Step* step) { return step != nullptr; });
    return found == acquired_by_.end() ? nullptr : *found;
  }

 private:
  [[noreturn]] void refuse(std::size_t surface, std::string_view problem) const {
    throw UsageError(fmt::format("{} {}", quote(frame_.surfaces[surface].name), problem));
  }

  void add_time(Action kind, double ms) {
    ms_[kind] += ms;
    if (ms_[kind] > max_frame_ms)
      throw UsageError(fmt::format("with it the frame's {} time is over the limit of {} ms",
                                   Step{kind}.name(), max_frame_ms));
  }

  void take(const Step& step, std::size_t surface) {
    if (frame_.surfaces[surface].is_shared() == step.is_host_copy())
      refuse(surface, step.is_host_copy() ? R"(is shared: give it "through": "host")"
                                          : "goes through the host, so it has only a readback and an upload");
    const bool must_be_held = step.is(Action::release) || step.is_copy();
    if (must_be_held != (acquired_by_[surface] != nullptr))
      refuse(surface,
             must_be_held ? "is not acquired: acquire it first" : "is still acquired: release it first");
    if (step.is(Action::acquire)) acquired_by_[surface] = &step;
    if (!step.is(Action::release, Action::acquire_ahead))
      traffic_ += static_cast<double>(frame_.surfaces[surface].desc().bytes());
    if (traffic_ > max_frame_traffic)
      throw UsageError(fmt::format("with it the steps move over {} GB a frame, which is the limit",
                                   max_frame_traffic / 1e9));
  }

  void release(const Step& step) {
    std::vector<const Step*> acquires;
    for (const std::size_t surface : step.surfaces)
      add_once(acquires, std::exchange(acquired_by_[surface], nullptr));
    for (const Step* acquire : acquires) {
      for (const std::size_t surface : acquire->surfaces) {
        if (acquired_by_[surface] == acquire)
          refuse(surface, "was acquired with these, and must be released with them");
      }
    }
  }

  const UserFrame& frame_;
  std::vector<const Step*> acquired_by_;
  std::map<Action, double> ms_;
  std::size_t mentions_ = 0;
  double traffic_ = 0;
};

/// A replay in which no pixel crosses could not fail its check.
void require_crossing(const UserFrame& frame) {
  bool crosses = false;
  for (std::size_t surface = 0; surface < frame.surfaces.size(); ++surface) {
    const auto is_in = [&](Action action) {
      return std::any_of(frame.steps.begin(), frame.steps.end(), [&](const Step& step) {
        return step.is(action) && contains(step.surfaces, surface);
      });
    };
    if (frame.surfaces[surface].is_shared()) continue;
    if (!is_in(Action::readback) || !is_in(Action::upload))
      throw UsageError(
          fmt::format("the surface {} goes through the host, so it needs a readback and an upload",
                      quote(frame.surfaces[surface].name)));
    crosses = true;
  }
  const std::vector<Touches> touches = touches_of(frame);
  for (std::size_t i = 0; i < touches.size(); ++i)
    crosses = crosses ||
              (frame.steps[i].is(Action::draw) && touches[i].reads.size() + touches[i].writes.size() > 0);
  if (!crosses)
    throw UsageError(
        "no pixel crosses in it: it needs a cuda or copy step between an acquire and its release, and a draw "
        "outside them");
}

}  // namespace

void require_possible(const UserFrame& frame) {
  require_surfaces(frame);
  if (frame.steps.size() > max_steps)
    throw UsageError(fmt::format("step {} is past the limit of {} steps", max_steps + 1, max_steps));
  const auto place = [&frame](const Step& step) {
    return fmt::format("step {} ({})", &step - frame.steps.data() + 1, step.name());
  };
  Walk walk(frame);
  for (const Step& step : frame.steps) {
    try {
      walk.take(step);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", place(step), error.what()));
    }
  }
  if (const Step* acquire = walk.open_acquire())
    throw UsageError(place(*acquire) +
                     ": nothing releases it. To acquire for the next frame, end with acquire-ahead");
  require_crossing(frame);
}

}  // namespace interopbench::harness
