#include "watch/analysis/frame_to_replay.hpp"

#include <cmath>
#include <map>

#include "support/usage_error.hpp"

namespace interopbench::harness::watch {
namespace {

void rotate_to_start(std::vector<Step>& steps, double pause_ms) {
  auto start = steps.begin();
  if (pause_ms > 0) {
    const auto cpu_ms = [](const Step& step) { return step.is(Action::cpu) ? step.ms : 0; };
    start = std::max_element(steps.begin(), steps.end(),
                             [&](const Step& a, const Step& b) { return cpu_ms(a) < cpu_ms(b); });
    start->ms -= pause_ms;
  }
  // A frame ends with the waits that follow its present, or with none its last wait between turns.
  const bool presents =
      std::any_of(steps.begin(), steps.end(), [](const Step& step) { return step.is(Action::present); });
  std::size_t held = 0;
  for (auto step = steps.begin(); pause_ms == 0 && step != steps.end(); ++step) {
    if (presents && !step->is_wait() && !step->is(Action::cpu, Action::flush)) break;
    if (step->is(Action::acquire)) held += step->surfaces.size();
    if (step->is(Action::release)) held -= std::min(held, step->surfaces.size());
    if (step->is_wait() && held == 0) start = std::next(step);
  }
  std::rotate(steps.begin(), start, steps.end());
}

/// Joins neighbouring times of the CPU's, and gives them `more_ms` between them.
std::vector<Step> with_tidy_times(const UserFrame& frame, double more_ms) {
  const double factor = std::clamp(1 + more_ms / std::max(frame.total_ms(Action::cpu), 0.001), 0.5, 2.0);
  std::vector<Step> steps;
  for (const Step& step : frame.steps) {
    const bool joins = step.is(Action::cpu) && !steps.empty() && steps.back().is(Action::cpu);
    if (!joins) steps.push_back(step.is(Action::cpu) ? Step{Action::cpu} : step);
    if (step.is(Action::cpu))
      steps.back().ms = std::round(1000 * (steps.back().ms + factor * step.ms)) / 1000;
  }
  std::erase_if(steps, [](const Step& step) { return step.is(Action::cpu) && step.ms <= 0; });
  return steps;
}

/// What a frame releases without having acquired it, it holds from its start. Each acquire ends at its last
/// release.
std::vector<Step> with_matching_hand_offs(const std::vector<Step>& steps) {
  std::vector<Step> matched;
  SurfaceList held_at_start;
  std::map<std::size_t, SurfaceList> open;  // From an acquire's place to what it has yet to release.
  for (const Step& step : steps) {
    if (step.is(Action::acquire)) open[matched.size()] = step.surfaces;
    matched.push_back(step);
    if (!step.is(Action::release)) continue;
    SurfaceList& released = matched.back().surfaces;
    for (const std::size_t surface : std::exchange(released, {})) {
      const auto acquire = std::find_if(open.begin(), open.end(),
                                        [&](const auto& it) { return contains(it.second, surface); });
      if (acquire == open.end()) {
        add_once(held_at_start, surface);
        released.push_back(surface);
      } else if (std::erase(acquire->second, surface) > 0 && acquire->second.empty()) {
        released.insert(released.end(), matched[acquire->first].surfaces.begin(),
                        matched[acquire->first].surfaces.end());
        open.erase(acquire);
      }
    }
  }
  for (const auto& [place, surfaces] : open) matched[place].surfaces.clear();
  std::erase_if(matched, [](const Step& step) { return step.names_surfaces() && step.surfaces.empty(); });
  if (held_at_start.empty()) return matched;
  matched.insert(matched.begin(), {Action::acquire, 0, held_at_start});
  if (!open.empty()) matched.push_back({Action::acquire_ahead, 0, held_at_start});
  return matched;
}

UserFrame user_frame_of(const Recipe& recipe, const Frame& typical, double hz, Api api) {
  if (!recipe.refusal.empty()) throw UsageError(recipe.refusal);
  UserFrame frame = recipe.steps;
  rotate_to_start(frame.steps, hz > 0 ? recipe.frame.pause.time.length() / 1000 : 0);
  frame.steps = with_matching_hand_offs(frame.steps);
  // The program's own time varies most from frame to frame.
  const auto own_us = [](const Frame& of) {
    return of.spent.of(Spent::in_present, Spent::in_wait, Spent::own);
  };
  frame.steps = with_tidy_times(frame, hz > 0 ? 0 : (own_us(typical) - own_us(recipe.frame)) / 1000);
  frame.hz = hz;
  const bool shares = frame.has(Action::acquire);
  frame.route = api == Api::vulkan ? "vulkan/" : "gl/";
  frame.route +=
      !shares ? "staged"
              : (api == Api::vulkan ? "timeline" : (recipe.frame.uses_semaphores ? "external" : "register"));
  try {
    require_possible(frame);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("Its steps cannot be replayed: {}.", error.what()));
  }
  return frame;
}

}  // namespace

UserFrame frame_to_replay(const Phase& phase, const Frame& typical, const PhaseResult& described, Api api) {
  const Recipe* recipe = phase.recipe_like(typical);
  if (recipe == nullptr || !described.untimed.empty())
    throw UsageError("What sharing costs in it could not be timed.");
  if (recipe->steps.surfaces.empty()) throw UsageError("It has no hand-off and no trip through the host.");
  // A case's pace is at least 1 Hz.
  UserFrame frame = user_frame_of(
      *recipe, typical, described.hz > 0 ? std::clamp(std::round(10 * described.hz) / 10, 1.0, 1e4) : 0, api);
  const auto ms = [](double us) { return std::round(std::max(us, 0.0)) / 1000; };
  const Parts& parts = described.parts_us;
  const double busy_us =
      frame.hz > 0 ? recipe->frame.length_us - recipe->idle_in_pause_us : described.frame_us;
  // A gap that the CPU's own time hides costs the frame nothing.
  const double unhidden_us = busy_us - parts.cuda - parts.graphics - 1000 * frame.idle_ms(frame.hz > 0);
  frame.watched = {ms(busy_us),        ms(parts.cuda),
                   ms(parts.graphics), ms(std::min(parts.sharing(), unhidden_us)),
                   described.limit,    contains(described.upper_bounds, "graphics")};
  return frame;
}

}  // namespace interopbench::harness::watch
