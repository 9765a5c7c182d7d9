#include "watch/analysis/analysis.hpp"

#include <cmath>

#include "support/text.hpp"
#include "system/diagnosis.hpp"
#include "watch/analysis/advise_command.hpp"
#include "watch/analysis/findings.hpp"
#include "watch/analysis/steady.hpp"

namespace interopbench::harness::watch {
namespace {

/// A figure that fewer of the turns have would not stand for the frame.
constexpr double most_turns = 0.5;

double to_hundredths(double value) { return std::round(value * 100) / 100; }

void add_metrics(WatchResult& result, const Steady& steady) {
  const auto add = [&](const char* name, const std::vector<double>& samples) {
    if (samples.empty()) return;
    result.metrics[name] = {to_hundredths(median(samples)), to_hundredths(percentile(samples, 0.95)),
                            to_hundredths(percentile(samples, 0.99))};
  };
  const auto add_sum = [&](const char* name, Sum sum) {
    add(name, steady.samples(sum, [sum](const Sums& frame) { return frame[sum]; }));
  };
  // A turn that lacks the figure counts as the mean of its frame's others.
  const auto scaled = [](const Sums& frame, Sum sum, Sum known) {
    return frame[sum] / frame[known] * frame[Sum::turns];
  };
  const auto add_of_turns = [&](const char* name, Sum sum, Sum known) {
    if (steady.share(known) >= most_turns)
      add(name, steady.samples(known, [&](const Sums& frame) { return scaled(frame, sum, known); }));
  };
  add_sum("frame_us", Sum::frame_us);
  add_sum("map_us", Sum::map_us);
  add_sum("unmap_us", Sum::unmap_us);
  add_sum("cuda_work_us", Sum::cuda_work_us);
  add_of_turns("cuda_span_us", Sum::cuda_span_us, Sum::with_cuda_span);
  add_of_turns("graphics_span_us", Sum::graphics_span_us, Sum::with_graphics_span);
  if (steady.overlaps()) return;
  add_of_turns("gaps_us", Sum::gaps_us, Sum::with_gaps);
  // A alignment that fails in some turns is not to be trusted in the others.
  if (!result.metrics.contains("gaps_us") ||
      steady.share(Sum::with_each_gap) < 0.9 * steady.share(Sum::with_gaps))
    return;
  add_of_turns("to_cuda_us", Sum::to_cuda_us, Sum::with_each_gap);
  add("to_graphics_us", steady.samples(Sum::with_each_gap, [&](const Sums& frame) {
    return std::max(
        scaled(frame, Sum::gaps_us, Sum::with_gaps) - scaled(frame, Sum::to_cuda_us, Sum::with_each_gap),
        0.0);
  }));
}

void add_notes(WatchResult& result, const Steady& steady, const Frames& frames) {
  const auto note_if = [&result](bool holds, const char* text) {
    if (holds) result.notes.emplace_back(text);
  };
  const bool has_turns = steady.mean(Sum::turns) > 0;
  const bool overlaps = steady.overlaps();
  const bool has_gaps = result.metrics.contains("gaps_us");
  note_if(result.frames_from != "presents",
          "The program presents nothing, so a frame here is one period of what it repeats.");
  note_if(
      frames.has_shared() && !has_turns,
      "The program shares memory but never maps it or waits for a semaphore, so there are no turns to time.");
  note_if(overlaps, "One side runs ahead of the other, so there are spans but no gaps between turns.");
  note_if(has_turns && !overlaps && !has_gaps,
          "Too few turns had timestamps from both sides, on clocks that could be aligned, for the gaps to be "
          "known. So the hand-offs were not judged.");
  note_if(
      has_gaps && !result.metrics.contains("to_cuda_us"),
      "CUDA's clock could not be aligned closely to graphics', so only the sum of the two gaps is given.");
  note_if(steady.share(Sum::with_bound_drawing) > most_turns && steady.usual(Sum::graphics_span_us) > 500,
          "Graphics' turn includes time in which the GPU waited for the program. Put your own drawing time "
          "in --graphics-ms, and your frame rate in --hz if you pace the frames.");
  const double outside_us = steady.a_frame(Sum::outside_work_us);
  if (outside_us > 100)
    result.notes.push_back(fmt::format(
        "CUDA also works for {:.2f} ms a frame outside its turn. Graphics' turn can include that time.",
        outside_us / 1000));
  note_if(steady.usual(Sum::cuda_span_us) > 2000 * steady.usual(Sum::turns) &&
              steady.frequency(Sum::stall_us) == 0,
          "A turn this long can stall inside a kernel, which does not show from outside. The advise command "
          "looks for that.");
}

}  // namespace

std::string obstacle_text(const Event& event) {
  switch (static_cast<tracer::Obstacle>(event.count)) {
    case tracer::Obstacle::no_cupti:
      return fmt::format(
          "CUPTI's library, {}, was not found. Install the CUDA toolkit's cupti package, or put its folder "
          "in LD_LIBRARY_PATH.",
          printable(event.words()));
    case tracer::Obstacle::other_profiler:
      return "Another profiler holds CUPTI, which serves one at a time. Run the program without it.";
    default:
      return fmt::format(
          "CUPTI did not start ({}). The driver may be older than the toolkit, or may not allow profiling.",
          printable(event.words()));
  }
}

WatchResult analyse(const Observer& observer, const SystemInfo& system, double started_us) {
  WatchResult result;
  const Observer::Process* process = observer.main_process();
  if (process == nullptr) {
    const std::optional<Event>& obstacle = observer.obstacle();
    result.problem = obstacle ? obstacle_text(*obstacle) : "The program never started CUDA.";
    if (const auto finding = diagnose_cuda(system); finding && !obstacle)
      result.problem += " " + finding->text();
    return result;
  }
  const Frames& frames = process->frames;
  const auto [by, tally] = frames.cut();
  const Steady steady(tally);
  result.api = std::array{"none", "gl", "vulkan"}.at(static_cast<std::size_t>(frames.api()));
  result.frames = tally.steady_frames();
  result.shared = describe_shapes(frames.shapes());
  result.start_up = {to_hundredths(std::max(tally.start_up_end_us() - started_us, 0.0) / 1e6),
                     tally.start_up()[Sum::registrations],
                     to_hundredths(tally.start_up()[Sum::register_us] / 1000)};
  for (const auto& [call, times] : observer.failed_calls()) {
    const bool is_interop = mentions(call.function, "Graphics") || mentions(call.function, "GL") ||
                            mentions(call.function, "External");
    // Programs call cudaGLGetDevices to find out whether they can share.
    if ((is_interop || frames.has_shared()) && !mentions(call.function, "GLGetDevices"))
      result.findings.push_back(explain(call, times, system));
  }
  if (process->uses_several_devices)
    result.notes.emplace_back(
        "CUDA ran on several GPUs, whose work is added up here, so the gaps may be too short.");
  if (process->has_launched && !process->has_work)
    result.notes.emplace_back("CUPTI reported no kernel times. The program may have a profiler of its own.");
  if (const std::size_t sharing = observer.processes_that_share(); sharing > 1)
    result.notes.push_back(fmt::format(
        "{} processes shared with graphics. These are the frames of the one with the most hand-offs.",
        sharing));
  if (result.frames == 0) {
    result.notes.emplace_back(frames.api() == Api::none
                                  ? "The program uses CUDA, but neither OpenGL nor Vulkan was seen beside it."
                                  : "The program ended, or stopped drawing, before its frames were steady.");
    return result;
  }
  result.frames_from = by;
  result.per_frame = {to_hundredths(steady.mean(Sum::hand_offs)), to_hundredths(steady.mean(Sum::surfaces)),
                      to_hundredths(steady.mean(Sum::registrations))};
  // Semaphores do not say which memory they guard.
  if (result.per_frame.surfaces == 0) {
    for (const SharedSurfaces& kind : result.shared) result.per_frame.surfaces += kind.count;
  }
  add_metrics(result, steady);
  add_notes(result, steady, frames);
  for (WatchFinding& finding : frame_findings(frames, result)) result.findings.push_back(std::move(finding));
  result.advise = advise_command_for(frames, result);
  return result;
}

}  // namespace interopbench::harness::watch
