#include "measure/load.hpp"

#include <algorithm>
#include <cmath>

#include "measure/statistics.hpp"
#include "measure/turn_recorder.hpp"

namespace interopbench::harness {
namespace {

/// `work` is rows times iterations. It grows first in rows, and then in iterations.
Load with_work(Load load, const LoadShape& shape, double work) {
  const double iterations =
      std::clamp<double>(std::ceil(work / shape.max_rows), shape.min_iterations, max_load_iterations);
  load.iterations = static_cast<std::uint32_t>(iterations);
  load.rows =
      static_cast<std::uint32_t>(std::clamp<double>(std::round(work / iterations), 1, shape.max_rows));
  return load;
}

template <class Body>
void take_turn(FrameContext& frame, Side side, Body body) {
  frame.flush();
  if (side == Side::cuda) frame.with_cuda({}, [&](const Lease&) { body(); });
  if (side == Side::graphics) frame.with_graphics({}, Work::draw, body);
}

/// The load's milliseconds, from queued frames of it. Of a long one, a part is enough. The GPU's clock counts
/// where there is one, since a busy CPU sees the end of the frames late.
double time_load(CaseContext& context, const LoadRunner& runner, const Load& load, int frames) {
  Load part = load;
  part.launches = std::min(load.launches, 16U);
  std::array<double, 3> samples{};
  TurnRecorder recorder(context, 2 * samples.size());
  const bool has_clock = recorder.works() && !context.graphics.adapter().software;
  const auto stamp = [&] {
    if (!has_clock) return;
    recorder.begin_hand_off({});
    take_turn(context.frame, load.side, [] {});
    recorder.end_hand_off();
  };
  if (has_clock) recorder.start();
  for (double& sample : samples) {
    const Clock::time_point start = Clock::now();
    stamp();
    for (int i = 0; i < frames; ++i) take_turn(context.frame, load.side, [&] { runner.run(part, 1); });
    stamp();
    context.frame.finish();
    sample = microseconds_since(start);
  }
  if (const std::optional<Timeline> stamps = has_clock ? recorder.stop() : std::nullopt) {
    for (std::size_t i = 0; i < samples.size(); ++i)
      samples.at(i) = stamps->hand_offs[2 * i + 1].turns[0].begin - stamps->hand_offs[2 * i].turns[0].end;
  }
  return median(samples) / 1000 / frames * load.launches / part.launches;
}

}  // namespace

LoadRunner::LoadRunner(CaseContext& context, const Load& load) : context_(context), load_(load) {
  if (load.launches == 0) return;
  if (load.side == Side::cuda) {
    memory_ = &context.resources.reserve_cuda({load_memory(load)}, 1);
  } else {
    context.resources.require_pass(Pass::load, load_target);
    target_ = &context.resources.reserve_graphics({load_target}, 1);
  }
}

void LoadRunner::run(const Load& load, std::uint32_t frames) const {
  for (std::uint32_t frame = 0; target_ != nullptr && frame < frames; ++frame)
    context_.graphics.draw_load((*target_)[0], load_constants(load), load.launches);
  for (std::uint32_t i = 0; memory_ != nullptr && i < frames * load.launches; ++i)
    context_.kernels.load((*memory_)[0].view(), load.rows, load.iterations);
}

void LoadRunner::launch(double ms, std::uint32_t launches) const {
  // Rows alone would leave a large GPU partly idle, and iterations alone would keep the cost of the memory.
  const double share = std::min(ms * load_.launches / load_.measured_ms, 1.0);
  Load part = load_;
  part.launches = launches;
  part.iterations = static_cast<std::uint32_t>(std::ceil(load_.iterations * std::sqrt(share)));
  if (part.iterations == 0) return;
  part.rows = static_cast<std::uint32_t>(std::ceil(share * load_.iterations / part.iterations * load_.rows));
  part.rows = std::min(part.rows, load_.rows);
  run(part, 1);
}

PassConstants load_constants(const Load& load) {
  PassConstants constants = pass_constants(load_target, {}, load.iterations);
  constants.size.height = load.rows;
  return constants;
}

Load size_load(Graphics& graphics, WorkloadKernels& kernels, Side side, double ms) {
  const LoadShape& shape = shape_of(side);
  const Load largest{side, ms, shape.launches(ms), shape.max_rows};
  CaseContext context{graphics, kernels};
  const LoadRunner runner(context, largest);
  context.resources.allocate();

  const int frames = static_cast<int>(std::clamp(std::ceil(8 / ms), 2.0, 64.0));
  const auto error = [ms](const Load& load) { return std::abs(load.measured_ms / ms - 1); };
  // A GPU's clocks rise only under work, so what is measured before then does not count.
  constexpr double warm_up_us = 150'000;
  const Clock::time_point start = Clock::now();
  std::optional<Load> best;
  double work = shape.min_iterations;
  for (int steps_left = 12; steps_left > 0 && !(best && error(*best) < 0.004);) {
    const bool warm = microseconds_since(start) > warm_up_us;
    Load load = with_work(largest, shape, work);
    load.measured_ms = time_load(context, runner, load, frames);
    if (warm && (!best || error(load) < error(*best))) best = load;
    if (warm) --steps_left;
    const double done = static_cast<double>(load.rows) * load.iterations;
    work = done * std::min(ms / load.measured_ms, 8.0);
  }
  return best.value();
}

}  // namespace interopbench::harness
