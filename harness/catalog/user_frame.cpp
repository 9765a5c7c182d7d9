#include "catalog/user_frame.hpp"

#include <utility>

#include "support/text.hpp"

namespace interopbench::harness {
namespace {

/// From an acquire of one surface to its release.
struct Holding {
  std::size_t surface;
  std::size_t acquire;
  std::size_t release;
};

std::vector<Holding> holdings_of(const UserFrame& frame) {
  std::vector<Holding> holdings;
  std::vector<std::size_t> acquired_at(frame.surfaces.size());
  for (std::size_t i = 0; i < frame.steps.size(); ++i) {
    for (const std::size_t surface : frame.steps[i].surfaces) {
      if (frame.steps[i].is(Action::acquire)) acquired_at[surface] = i;
      if (frame.steps[i].is(Action::release)) holdings.push_back({surface, acquired_at[surface], i});
    }
  }
  return holdings;
}

/// Its copies, or with none all of CUDA's work meanwhile.
std::vector<std::size_t> steps_that_may_touch(const UserFrame& frame, const Holding& holding) {
  std::vector<std::size_t> copies;
  std::vector<std::size_t> kernels;
  for (std::size_t i = holding.acquire; i < holding.release; ++i) {
    if (frame.steps[i].is_copy() && contains(frame.steps[i].surfaces, holding.surface)) copies.push_back(i);
    if (frame.steps[i].is(Action::cuda)) kernels.push_back(i);
  }
  if (copies.empty() && kernels.size() > 2) kernels.erase(kernels.begin() + 1, kernels.end() - 1);
  return copies.empty() ? kernels : copies;
}

/// The first draw after its release or the last before its acquire, going round, that graphics can use it in.
std::optional<std::size_t> nearest_draw(const UserFrame& frame, const Holding& holding, bool is_after) {
  const std::size_t count = frame.steps.size();
  bool is_held = false;
  for (std::size_t distance = 1; distance < count; ++distance) {
    const std::size_t i =
        (is_after ? holding.release + distance : holding.acquire + count - distance) % count;
    const Step& step = frame.steps[i];
    if (step.is(Action::draw) && !is_held) return i;
    if (step.is(Action::acquire, Action::release) && contains(step.surfaces, holding.surface))
      is_held = !is_held;
  }
  return {};
}

}  // namespace

double UserFrame::total_ms(Action action) const {
  double ms = 0;
  for (const Step& step : steps) ms += step.is(action) ? step.ms : 0;
  return ms;
}

bool UserFrame::has(Action action) const {
  return std::any_of(steps.begin(), steps.end(), [action](const Step& step) { return step.is(action); });
}

bool UserFrame::waits() const {
  return has(Action::wait_for_cuda) || has(Action::wait_for_graphics) || has(Action::readback) ||
         has(Action::reregister);
}

double UserFrame::idle_ms(bool is_paced) const {
  double cpu = 0;
  double gpu = 0;
  double unflushed = 0;
  double last_end = 0;
  // Flat out, the third frame is as all later ones.
  for (int frame = 0; frame < (is_paced ? 1 : 3); ++frame) {
    last_end = std::max(cpu, gpu);
    for (const Step& step : steps) {
      if (step.is(Action::cuda)) gpu = std::max(std::max(gpu, cpu) + step.ms, cpu + step.launch_ms);
      cpu += step.is(Action::cpu) ? step.ms : step.launch_ms;
      if (step.is(Action::draw)) unflushed += step.ms;
      if (step.is(Action::flush, Action::present, Action::wait_for_graphics, Action::acquire) &&
          unflushed > 0)
        gpu = std::max(gpu, cpu) + std::exchange(unflushed, 0);
      if (step.is_wait() || step.is(Action::readback)) cpu = std::max(cpu, gpu);
    }
  }
  if (is_paced) gpu = std::max(gpu, cpu) + unflushed;
  return std::max(std::max(cpu, gpu) - last_end - total_ms(Action::cuda) - total_ms(Action::draw), 0.0);
}

std::string UserFrame::digest() const {
  std::string text;
  for (const FrameSurface& surface : surfaces) {
    text += fmt::format("{} {} {} {} {} {} {};", name(surface.resource), name(surface.format),
                        surface.size.width, surface.size.height, surface.size.depth,
                        fmt::underlying(surface.direction), fmt::underlying(surface.through));
  }
  for (const Step& step : steps)
    text += fmt::format("{} {:.3f} {:.3f} {};", step.name(), step.ms, step.launch_ms, join(step.surfaces));
  std::uint32_t hash = 0x811C9DC5;
  for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x01000193;
  return fmt::format("{:08x}", hash);
}

std::vector<Touches> touches_of(const UserFrame& frame) {
  std::vector<Touches> touches(frame.steps.size());
  for (const Holding& holding : holdings_of(frame)) {
    const FrameSurface& surface = frame.surfaces[holding.surface];
    const std::vector<std::size_t> steps = steps_that_may_touch(frame, holding);
    if (steps.empty()) continue;
    // A reader goes first and a writer last, so that no load hides a race.
    for (const std::size_t step : steps) {
      const bool is_each_copy = frame.steps[step].is_copy() && surface.direction != Direction::both;
      if (surface.cuda_reads() && (is_each_copy || step == steps.front()))
        touches[step].reads.push_back(holding.surface);
      if (surface.cuda_writes() && (is_each_copy || step == steps.back()))
        touches[step].writes.push_back(holding.surface);
    }
    if (const auto draw = surface.cuda_writes() ? nearest_draw(frame, holding, true) : std::nullopt)
      add_once(touches[*draw].reads, holding.surface);
    if (const auto draw = surface.cuda_reads() ? nearest_draw(frame, holding, false) : std::nullopt)
      add_once(touches[*draw].writes, holding.surface);
  }
  return touches;
}

}  // namespace interopbench::harness
