#include "watch/analysis/frames.hpp"

#include <map>

#include "watch/analysis/trace.hpp"

namespace interopbench::harness::watch {
namespace {

constexpr std::uint64_t start_up_frames = 3;
constexpr std::uint64_t least_frames = 3;
constexpr std::size_t max_phases = 24;

/// The one that presents and hands over most.
std::uint32_t main_thread(Calls calls) {
  std::map<std::uint32_t, std::size_t> counts;
  for (const Call& call : calls)
    counts[call.thread] += call.flushes() || call.is<tracer::Released, tracer::Transferred>() ? 1 : 0;
  return std::max_element(counts.begin(), counts.end(),
                          [](const auto& a, const auto& b) { return a.second < b.second; })
      ->first;
}

/// The one that presents most, with those that it replaced or that replaced it. Of windows that present about
/// as often, a `known` one stays, or else the last to present, since a frame ends when all have shown it.
std::set<std::uint64_t> main_windows(Calls calls, const std::set<std::uint64_t>& known) {
  struct Line {
    std::set<std::uint64_t> windows;
    double presents = 0;
  };
  std::map<std::uint64_t, std::pair<std::size_t, double>> lives;  // Its last present, and how many.
  for (std::size_t i = 0; i < calls.size(); ++i)
    lives[calls[i].window()] = {i, lives[calls[i].window()].second + 1};
  lives.erase(0);
  std::map<std::size_t, Line> lines;  // By their last present.
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const auto life = lives.extract(calls[i].window());
    if (!life) continue;
    const auto later = lines.lower_bound(i);
    Line line = later == lines.begin() ? Line{} : std::move(lines.extract(std::prev(later)).mapped());
    line.windows.insert(life.key());
    line.presents += life.mapped().second * (known.contains(life.key()) ? 1.1 : 1);
    lines[life.mapped().first] = std::move(line);
  }
  const auto most = std::max_element(lines.rbegin(), lines.rend(), [](const auto& a, const auto& b) {
    return a.second.presents < b.second.presents;
  });
  return most == lines.rend() ? known : most->second.windows;
}

/// When the frame's last call has returned and its drawing has ended. Where the CPU runs ahead, its calls say
/// nothing of the frames' pace. CUDA's work counts only with no drawing, since a stream may run on beside the
/// frames.
double end_of(const Call& last_call, FrameActivities activities) {
  std::array<double, 2> ends{};
  for (const Activity* activity : activities) {
    if (activity->kind != Activity::Kind::visit)
      ends.at(activity->is_cudas()) = std::max(ends.at(activity->is_cudas()), activity->ran.end);
  }
  return std::max(last_call.time.end, ends[0] > 0 ? ends[0] : ends[1]);
}

std::vector<std::array<double, 2>> ends_of_work(std::size_t calls, FrameActivities activities) {
  std::vector<std::array<double, 2>> ends(calls);
  for (const Activity* activity : activities) {
    double& end = ends[activity->call].at(activity->is_cudas() ? 0 : 1);
    if (activity->kind != Activity::Kind::visit) end = std::max(end, activity->ran.end);
  }
  for (std::size_t i = 1; i < calls; ++i)
    ends[i] = {std::max(ends[i][0], ends[i - 1][0]), std::max(ends[i][1], ends[i - 1][1])};
  return ends;
}

}  // namespace

std::vector<Range> Frames::cut(Calls calls, std::uint32_t thread, bool are_last) {
  main_windows_ = main_windows(calls, main_windows_);
  std::vector<Range> ranges;
  const auto add_repeats = [&](Range range) {
    const std::vector<Range> repeats = repeats_in(calls.subspan(range.first, range.size()), thread);
    for (const Range repeat : repeats)
      ranges.push_back({range.first + repeat.first, range.first + repeat.last});
  };
  std::size_t first = 0;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (main_windows_.contains(calls[i].window())) ranges.push_back({std::exchange(first, i + 1), i + 1});
  }
  // A program may show a splash screen, and then work with no window.
  if (ranges.empty() || (are_last && ranges.size() <= start_up_frames) ||
      calls.size() - first > std::max<std::size_t>(calls.size() / 2, 8 * ranges.back().size()))
    add_repeats({first, calls.size()});
  return ranges;
}

void Frames::note_start_up(Calls calls) {
  if (count_ >= start_up_frames) return;
  for (const Call& call : calls) {
    start_up_.end_us = std::max(start_up_.end_us, call.time.end);
    if (call.is<tracer::Shared>()) ++start_up_.registrations;
    if (call.is<tracer::Shared, tracer::Unshared>()) start_up_.register_us += call.time.length();
  }
}

Phase& Frames::add(const Frame& frame, Calls calls) {
  ++count_;
  // The largest, so that frames with no times go where their like went.
  auto phase = phases_.end();
  for (auto other = phases_.begin(); other != phases_.end(); ++other) {
    if (other->takes(frame) && (phase == phases_.end() || other->frames() > phase->frames())) phase = other;
  }
  if (phase == phases_.end()) {
    if (phases_.size() == max_phases)
      phases_.erase(std::min_element(phases_.begin(), phases_.end(),
                                     [](const Phase& a, const Phase& b) { return a.frames() < b.frames(); }));
    phase = phases_.emplace(phases_.end(), frame);
  }
  phase->add(frame, count_);
  if (std::has_single_bit(phase->frames())) phase->surfaces = surfaces_in(calls);
  return *phase;
}

void Frames::add_frames(Calls calls, const std::vector<Range>& ranges, std::uint32_t thread) {
  const Activities activities = activities_of(calls);
  const Timeline timeline(calls, activities, thread);
  std::vector<const Activity*> by_call;
  for (const Activity& activity : activities.all) by_call.push_back(&activity);
  std::stable_sort(by_call.begin(), by_call.end(),
                   [](const Activity* a, const Activity* b) { return a->call < b->call; });
  const auto from_call = [&](std::size_t call) {
    return std::partition_point(by_call.begin(), by_call.end(),
                                [call](const Activity* it) { return it->call < call; });
  };
  const std::vector<std::array<double, 2>> busy_until = ends_of_work(calls.size(), by_call);
  std::size_t done = 0;
  double last_end = 0;
  std::optional<Pause> last_pause;
  for (const Range range : ranges) {
    note_start_up(calls.subspan(done, range.last - done));
    const FrameActivities own(from_call(range.first), from_call(range.last));
    const bool follows = done == range.first && done > 0;
    const TimeSpan window{follows ? last_end : calls[range.first].time.begin,
                          std::max(end_of(calls[range.last - 1], own), last_end)};
    Frame frame = frame_of(calls, range.first, range.last, own, thread);
    frame.outline.ends_in_present = calls[range.last - 1].window() != 0;
    frame.is_timed = frame.is_timed && follows;
    frame.length_us = window.length();
    frame.spent = timeline.within(window);
    frame.switch_us = activities.switch_us;
    if (follows) frame.busy_before_pause_us = frame.pause.time.begin - last_pause.value().time.end;
    Phase& phase = add(frame, calls.subspan(range.first, range.size()));
    if (Recipe* recipe = frame.is_timed ? phase.place_for_recipe() : nullptr)
      *recipe = recipe_of(calls, range.first, range.last, own, busy_until, timeline, frame);
    done = range.last;
    last_end = window.end;
    last_pause = frame.pause;
  }
  constexpr std::size_t traced_frames = 12;
  const Range traced{ranges[ranges.size() - std::min(ranges.size(), traced_frames)].first,
                     ranges.back().last};
  trace_ = trace_of(calls, traced, {from_call(traced.first), from_call(traced.last)});
}

std::size_t Frames::read(Calls calls, bool are_last) {
  if (calls.empty()) return 0;
  const std::uint32_t thread = main_thread(calls);
  const std::vector<Range> ranges = cut(calls, thread, are_last);
  if (!ranges.empty()) add_frames(calls, ranges, thread);
  const std::size_t framed = ranges.empty() ? 0 : ranges.back().last;
  // A frame of more calls than this is lost, since the memory must stay bounded.
  const std::size_t done = are_last ? calls.size() : std::max(framed, calls.size() / 4);
  note_start_up(calls.subspan(framed, done - framed));
  return done;
}

std::vector<const Phase*> Frames::phases() const {
  std::vector<std::pair<double, const Phase*>> by_time;
  for (const Phase& phase : phases_) {
    if (phase.frames() >= least_frames) by_time.emplace_back(phase.total_us(), &phase);
  }
  std::stable_sort(by_time.begin(), by_time.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<const Phase*> order;
  for (const auto& [us, phase] : by_time) order.push_back(phase);
  return order;
}

}  // namespace interopbench::harness::watch
