#include "measure/turn_recorder.hpp"

#include <algorithm>
#include <cstring>

namespace interopbench::harness {
namespace {

/// The sides alternate, so that clocks which are one must read in this order. Each side goes several times,
/// since its first timestamp waits for a switch of contexts.
constexpr std::array probe_order{Side::graphics, Side::graphics, Side::cuda,     Side::cuda,
                                 Side::cuda,     Side::graphics, Side::graphics, Side::graphics};

std::size_t index_of(Side side) { return static_cast<std::size_t>(side); }

/// A reading of a GPU's clock, and the host's microseconds at that moment.
struct Anchor {
  std::uint64_t ticks;
  double host_us;

  [[nodiscard]] double microseconds_to(std::uint64_t later) const {
    return static_cast<double>(static_cast<std::int64_t>(later - ticks)) / 1000;
  }
};

}  // namespace

TurnRecorder::TurnRecorder(CaseContext& context, std::uint32_t turns)
    : context_(context),
      capacity_(2 * (turns + static_cast<std::uint32_t>(probe_order.size()))),
      graphics_stamps_(context.graphics.make_timestamps(capacity_)) {
  // On the GPU, since a write across the bus would lengthen each turn.
  const SurfaceDesc words{Resource::buffer, Format::rg32ui, {capacity_}};
  cuda_stamps_ = context.graphics.device().compute().allocate(words);
  host_stamps_ = context.graphics.device().compute().allocate_host(words);
  turns_.reserve(capacity_);
  hand_offs_.reserve(capacity_);
}

TurnRecorder::~TurnRecorder() {
  end_hand_off();
  context_.frame.finish_quietly();
}

double TurnRecorder::host_us(Clock::time_point time) const {
  return std::chrono::duration<double, std::micro>(time - origin_).count();
}

std::uint32_t TurnRecorder::stamp(Side side) {
  const std::uint32_t index = stamped_.at(index_of(side))++;
  if (index >= capacity_)
    throw Error(ErrorKind::misuse, "the frames have more turns than they had when counted");
  side == Side::cuda ? context_.kernels.timestamp(cuda_stamps_->view(), index)
                     : graphics_stamps_->write(index);
  return index;
}

std::vector<TurnRecorder::Probe> TurnRecorder::probe_clocks() {
  std::vector<Probe> probes;
  FrameContext& frame = context_.frame;
  for (const Side side : probe_order) {
    std::uint32_t index = 0;
    if (side == Side::cuda) frame.with_cuda({}, [&](const Lease&) { index = stamp(side); });
    if (side == Side::graphics) frame.with_graphics({}, Work::any, [&] { index = stamp(side); });
    frame.finish();
    probes.push_back({side, index, host_us(Clock::now())});
  }
  return probes;
}

void TurnRecorder::start() {
  first_probes_ = probe_clocks();
  first_of_turns_ = stamped_;
}

void TurnRecorder::begin_hand_off(std::optional<Clock::time_point> due) {
  hand_offs_.emplace_back(turns_.size(), due ? std::optional(host_us(*due)) : std::nullopt);
  context_.frame.observe(this);
}

void TurnRecorder::at(Side side, Moment moment) {
  if (moment == Moment::before_acquire) turns_.push_back({side});
  if (moment == Moment::before_release) stamp(side);
  turns_.back().cpu.at(static_cast<std::size_t>(moment)) = host_us(Clock::now());
  if (moment == Moment::acquired) stamp(side);
}

TurnRecorder::Ticks TurnRecorder::read_ticks() {
  context_.graphics.device().compute().run_now([this] {
    context_.kernels.barrier();
    context_.kernels.copy(Copier::kernel, host_stamps_->view(), cuda_stamps_->view());
  });
  std::vector<std::uint64_t> cuda(stamped_[0]);
  std::memcpy(cuda.data(), host_stamps_->host(), cuda.size() * sizeof(std::uint64_t));
  return {cuda, graphics_stamps_->read(stamped_[1])};
}

void TurnRecorder::place_turns(const Ticks& ticks, const std::vector<Probe>& last_probes) {
  const auto reading = [&](const Probe& probe) { return ticks.at(index_of(probe.side)).at(probe.index); };
  const auto earlier = [&](const Probe& a, const Probe& b) { return reading(a) < reading(b); };
  timeline_.one_clock = std::is_sorted(first_probes_.begin(), first_probes_.end(), earlier) &&
                        std::is_sorted(last_probes.begin(), last_probes.end(), earlier);

  // The CPU sees a timestamp some time after it was taken, so the one that it saw soonest ties the clocks
  // best.
  const auto anchor = [&](const std::vector<Probe>& probes, Side side) {
    std::optional<Anchor> best;
    for (const Probe& probe : probes) {
      if (!timeline_.one_clock && probe.side != side) continue;
      if (!best || probe.seen_us < best->host_us + best->microseconds_to(reading(probe)))
        best = {reading(probe), probe.seen_us};
    }
    return best.value();
  };
  for (const Side side : {Side::cuda, Side::graphics}) {
    const Anchor first = anchor(first_probes_, side);
    const Anchor last = anchor(last_probes, side);
    // The clocks drift by some parts in a million. In a short recording the anchors' own error is larger.
    const double length_us = first.microseconds_to(last.ticks);
    const double rate = length_us > 50'000 ? (last.host_us - first.host_us) / length_us : 1;
    std::size_t next = first_of_turns_.at(index_of(side));
    const auto next_time = [&] {
      return first.host_us + rate * first.microseconds_to(ticks.at(index_of(side)).at(next++));
    };
    for (Turn& turn : turns_) {
      if (turn.side != side) continue;
      turn.begin = next_time();
      turn.end = next_time();
    }
  }
}

std::optional<Timeline> TurnRecorder::stop() {
  end_hand_off();
  const std::vector<Probe> last_probes = probe_clocks();
  const Ticks ticks = read_ticks();
  if (ticks[1].empty()) return {};
  place_turns(ticks, last_probes);
  for (std::size_t i = 0; i < hand_offs_.size(); ++i) {
    const std::size_t end = i + 1 < hand_offs_.size() ? hand_offs_[i + 1].first : turns_.size();
    timeline_.hand_offs.push_back(
        {hand_offs_[i].second, {turns_.data() + hand_offs_[i].first, turns_.data() + end}});
  }
  return std::move(timeline_);
}

}  // namespace interopbench::harness
