#include "watch/analysis/analysis.hpp"

#include <cmath>

#include "catalog/rewrites.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"
#include "system/diagnosis.hpp"
#include "watch/analysis/failures.hpp"
#include "watch/analysis/findings.hpp"
#include "watch/analysis/frame_to_replay.hpp"
#include "watch/analysis/phase_result.hpp"

namespace interopbench::harness::watch {
namespace {

std::string why_nothing_was_seen(const Observer& observer, const SystemInfo& system) {
  if (observer.obstacle()) return obstacle_text(*observer.obstacle());
  const std::optional<Finding> finding = diagnose_cuda(system);
  return "CUDA was not seen in the program. " + (finding
                                                     ? finding->text()
                                                     : "It may not have started CUDA before the recording "
                                                       "ended. Or it runs CUDA in a process that was left in "
                                                       "the background, belongs to another user, or has a "
                                                       "cleared environment: watch that process itself.");
}

/// Where frames have no hand-offs, a program may still share in a way that cannot be followed.
std::string why_sharing_is_unseen(const Observer::Process& process, const Phase& phase) {
  if (phase.outline().hand_offs > 0 || !phase.outline().has_cuda_work) return "";
  if (!process.unseen_sharing.empty())
    return fmt::format("The program calls {}, so it may share in a way that watch cannot time.",
                       process.unseen_sharing);
  if (phase.surfaces.empty() || phase.outline().goes_through_host) return "";
  return "The program shares memory, but these frames neither map it nor wait for a semaphore. It may use "
         "the memory "
         "unmapped, wait on the CPU, or wait inside a CUDA graph, which watch cannot time.";
}

void add_phases(WatchResult& result, const Observer::Process& process) {
  constexpr std::size_t max_others = 7;
  const std::vector<const Phase*> phases = process.frames.phases();
  double all_us = 0;
  for (const Phase* phase : phases) all_us += phase->total_us();
  for (const Phase* phase : std::span(phases).first(std::min(phases.size(), max_others + 1))) {
    const Frame typical = typical_frame(phase->sample());
    PhaseResult described = result_of(*phase, typical);
    described.share_of_time = std::round(1000 * phase->total_us() / std::max(all_us, 1.0)) / 1000;
    if (described.untimed.empty()) described.untimed = why_sharing_is_unseen(process, *phase);
    described.findings = findings_of(*phase, typical, described);
    if (phase != phases.front()) {
      result.other_phases.push_back(std::move(described));
      continue;
    }
    try {
      result.frame = frame_to_replay(*phase, typical, described, process.api);
    } catch (const UsageError& error) {
      result.why_no_frame = error.what();
    }
    result.phase = std::move(described);
    if (const double us = typical.spent.of(Spent::unexplained);
        us > std::max(100.0, 0.05 * typical.length_us)) {
      result.disturbance = fmt::format(
          "The GPU may be disturbed: for {:.2f} ms a frame, work was queued and did not run. Another process "
          "may have had the "
          "GPU, and its time may be in the other parts too.",
          us / 1000);
    }
  }
}

/// A fault is no less one for being in frames that took less time.
void add_other_phases_findings(WatchResult& result) {
  std::vector<WatchFinding>& findings = result.phase.findings;
  for (const PhaseResult& other : result.other_phases) {
    for (WatchFinding finding : other.findings) {
      const auto is_known = [&](const WatchFinding& known) { return known.code == finding.code; };
      if (other.share_of_time < 0.05 || std::any_of(findings.begin(), findings.end(), is_known)) continue;
      finding.evidence =
          fmt::format("In {} of another phase: {}", counted(other.frames, "frame"), finding.evidence);
      findings.push_back(std::move(finding));
    }
  }
}

void add_failures(WatchResult& result, const Observer& observer, const SystemInfo& system) {
  std::vector<WatchFinding>& findings = result.phase.findings;
  auto place = findings.begin();
  if (const auto& devices = observer.main_process()->circumstances.wrong_device())
    place = std::next(findings.insert(place, explain(*devices, system)));
  for (const auto& [call, times] : observer.failed_calls()) {
    const bool is_interop = mentions(call.function, "Graphics") || mentions(call.function, "GL") ||
                            mentions(call.function, "External");
    // Programs call cudaGLGetDevices to find out whether they can share.
    if ((is_interop || observer.main_process()->has_shared) && !mentions(call.function, "GLGetDevices"))
      place = std::next(findings.insert(place, explain(call, times, system)));
  }
}

/// Our binding is for OpenGL's registered objects.
void add_python(WatchResult& result) {
  if (result.frame) result.frame->python = true;
  if (result.api != "gl" || (result.frame && result.frame->route == "gl/external")) return;
  const std::map<std::string_view, Names> changes{{"many-hand-offs", {"one-hand-off"}},
                                                  {"late-acquire", {"acquire-early", "wait-cpu"}},
                                                  {"stall", {"wait-cpu"}},
                                                  {"register-every-frame", {"register-once"}},
                                                  {"leak", {"register-once"}},
                                                  {"memcpy-to-array", {"kernel-copy"}},
                                                  {"host-round-trip", {"share"}},
                                                  {"unmapped-array", {"kernel-copy"}}};
  for (WatchFinding& finding : result.phase.findings) {
    Names lines;
    for (const std::string_view name : changes.contains(finding.code) ? changes.at(finding.code) : Names{})
      lines.push_back(row_named(rewrites(), name).python);
    finding.python = join(lines, "\n");
  }
}

void add_notes(WatchResult& result, const Observer& observer, const SystemInfo& system) {
  const Observer::Process& process = *observer.main_process();
  const auto note_if = [&result](bool holds, std::string text) {
    if (holds) result.notes.push_back(std::move(text));
  };
  note_if(result.phase.frames > 0 && result.phase.frames_from != "presents",
          "These frames are not presented, so each is one repeat of the shortest sequence of calls that "
          "repeats.");
  note_if(process.devices.size() > 1,
          "CUDA ran on several GPUs, whose work is on one timeline here, so the gaps may be too short.");
  note_if(process.has_launched && process.devices.empty(),
          "CUPTI reported no kernel times. The program may have a profiler of its own.");
  note_if(observer.processes_that_share() > 1,
          fmt::format(
              "{} processes shared with graphics. These are the frames of the one with the most hand-offs.",
              observer.processes_that_share()));
  note_if(system.nvml.processes > 0U,
          "Other processes have a context on this GPU. Any work of theirs is in these times.");
}

}  // namespace

std::string obstacle_text(const tracer::NotStarted& event) {
  switch (event.obstacle) {
    case tracer::NotStarted::Obstacle::no_cupti:
      return fmt::format(
          "CUPTI's library, {}, was not found. Install the CUDA toolkit's cupti package, or beside our wheel "
          "pip's nvidia-cuda-cupti, or put its folder in LD_LIBRARY_PATH.",
          printable(event.detail.view()));
    case tracer::NotStarted::Obstacle::other_profiler:
      return "Another profiler holds CUPTI, which serves one at a time. Run the program without it.";
    default:
      return fmt::format(
          "CUPTI did not start ({}). The driver may be older than the toolkit, or may not allow profiling.",
          printable(event.detail.view()));
  }
}

WatchResult analyse(const Observer& observer, const SystemInfo& system, double started_us) {
  WatchResult result;
  const Observer::Process* process = observer.main_process();
  if (process == nullptr) {
    result.problem = why_nothing_was_seen(observer, system);
    return result;
  }
  result.api = std::array{"none", "gl", "vulkan"}.at(static_cast<std::size_t>(process->api));
  result.all_frames = process->frames.count();
  const StartUpFacts& start_up = process->frames.start_up();
  result.start_up = {std::round(std::max(start_up.end_us - started_us, 0.0) / 1e4) / 100,
                     static_cast<double>(start_up.registrations),
                     std::round(start_up.register_us / 10) / 100};
  add_phases(result, *process);
  add_other_phases_findings(result);
  add_failures(result, observer, system);
  if (process->runs_python) add_python(result);
  add_notes(result, observer, system);
  return result;
}

}  // namespace interopbench::harness::watch
