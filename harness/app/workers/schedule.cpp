#include "app/workers/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "app/output/progress.hpp"
#include "catalog/routes.hpp"

namespace interopbench::harness {
namespace {

/// The cases of one backend, route by route, since opening a route or a window is slow. A pass beyond the
/// planned rounds takes those that lost a round to a disturbance.
std::vector<CaseResult*> due_cases(Result& result, std::string_view backend, std::uint32_t pass) {
  std::vector<CaseResult*> due;
  for (const bool window : {false, true}) {
    for (const RouteInfo& route : routes) {
      if (route.backend() != backend) continue;
      for (CaseResult& record : result.cases) {
        const bool here = record.spec.route == route.name && record.spec.window == window;
        const bool its_turn =
            pass >= result.settings.rounds || record.rounds + record.disturbed_rounds == pass;
        if (here && its_turn && record.rounds_left(result.settings) > 0) due.push_back(&record);
      }
    }
  }
  return due;
}

std::vector<Load> loads_of(const Case& spec, const Result& result) {
  return {find_load(result.loads, Side::cuda, spec.cuda_ms),
          find_load(result.loads, Side::graphics, spec.graphics_ms)};
}

DiagnosedReply perform(Supervisor& supervisor, Task task, const Case& spec, const RoundOptions& options,
                       Result& result) {
  DiagnosedReply answer = supervisor.perform(task, spec, options);
  if (answer.adapter) add_adapter(result.environment, route_named(spec.route).backend(), *answer.adapter);
  if (!answer.round.other_device.empty()) {
    add_once(result.environment.warnings,
             fmt::format("Some staged cases had graphics on {}, which is not the CUDA device. They price a "
                         "copy between two devices.",
                         answer.round.other_device));
  }
  return answer;
}

void measure_round(Supervisor& supervisor, Result& result, CaseResult& record, bool trace) {
  const Settings& settings = result.settings;
  const RoundOptions options{.min_time = settings.min_time,
                             .max_time = settings.max_time,
                             .verify = record.outcome.verified_frames == 0,
                             .rounds = settings.rounds,
                             .trace = trace && (record.outcome.trace.empty() || record.is_disturbed()),
                             .loads = loads_of(record.spec, result)};
  const Round measured = perform(supervisor, Task::measure, record.spec, options, result).round;
  add_round(record, measured);
  // A load that was sized on a busy machine is too light for a quiet one.
  if (measured.disturbed.empty()) add_loads(result, measured.loads);
}

}  // namespace

void measure_rounds(Supervisor& supervisor, Result& result, const std::function<void()>& changed,
                    bool trace) {
  constexpr int max_disturbed_in_a_row = 3;
  const Settings& settings = result.settings;
  Progress progress;
  std::size_t done = 0;
  std::size_t left = 0;
  int disturbed_in_a_row = 0;
  for (const CaseResult& record : result.cases) left += record.rounds_left(settings);
  for (std::uint32_t pass = 0; pass < 2 * settings.rounds; ++pass) {
    const bool repeats = pass >= settings.rounds;
    const std::string stage =
        repeats ? "disturbed rounds again" : fmt::format("round {} of {}", pass + 1, settings.rounds);
    // Once a round is enough, and starting NVML takes a while.
    bool wants_reading = result.environment.compute == "cuda";
    for (const std::string_view backend : names_of(backends)) {
      const std::vector<CaseResult*> due = due_cases(result, backend, pass);
      for (CaseResult* record : due) {
        progress.show(done, left, stage, case_id(record->spec));
        const std::uint32_t disturbed_before = record->disturbed_rounds;
        left -= record->rounds_left(settings);
        measure_round(supervisor, result, *record, trace);
        left += record->rounds_left(settings);
        // A refusal takes no time, and would make the rest look short.
        if (record->ok()) ++done;
        changed();
        disturbed_in_a_row =
            repeats && record->disturbed_rounds > disturbed_before ? disturbed_in_a_row + 1 : 0;
        if (disturbed_in_a_row == max_disturbed_in_a_row) return supervisor.dismiss_worker();
      }
      if (due.empty()) continue;
      if (wants_reading && std::any_of(due.begin(), due.end(), [](auto* record) { return record->ok(); })) {
        add_reading_under_load(result.environment, supervisor.read_nvml());
        wants_reading = false;
      }
      supervisor.dismiss_worker();
    }
  }
}

void probe_formats(Supervisor& supervisor, const std::vector<Case>& probes, Result& result,
                   const std::function<void()>& changed) {
  std::set<std::tuple<std::string, Resource, Format>> known;
  for (const FormatProbe& row : result.formats) known.emplace(row.route, row.resource, row.format);
  Progress progress;
  std::size_t done = 0;
  std::size_t left = probes.size();
  for (const Case& spec : probes) {
    --left;
    if (known.contains({spec.route, spec.resource, spec.format})) continue;
    FormatProbe row{spec.route, spec.resource, spec.format};
    const FormatProbe* last = result.formats.empty() ? nullptr : &result.formats.back();
    if (last != nullptr && last->route == spec.route && last->status == Status::unavailable) {
      // A route that did not open will not open for the next format.
      row.status = last->status;
      row.reason = last->reason;
    } else {
      progress.show(done++, left + 1, "formats", spec.route);
      const DiagnosedReply answer = perform(supervisor, Task::probe, spec, {}, result);
      row = answer.probe.value_or(row);
      row.status = answer.round.status;
      row.reason = answer.round.reason;
    }
    row.api_channels = row.api_channels == 0 ? info(spec.format).channels : row.api_channels;
    result.formats.push_back(row);
    changed();
  }
  supervisor.dismiss_worker();
}

}  // namespace interopbench::harness
