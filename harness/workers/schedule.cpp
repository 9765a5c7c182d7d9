#include "workers/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "catalog/routes.hpp"
#include "support/stopwatch.hpp"

namespace interopbench::harness {
namespace {

using IsDue = std::function<bool(const CaseResult&)>;

/// The cases of one backend, route by route, since opening a route or a window is slow.
std::vector<CaseResult*> due_cases(Result& result, std::string_view backend, const IsDue& is_due) {
  std::vector<CaseResult*> due;
  for (const bool window : {false, true}) {
    for (const RouteInfo& route : routes) {
      if (route.backend() != backend) continue;
      for (CaseResult& record : result.cases) {
        if (record.spec.route == route.name && record.spec.window == window && is_due(record))
          due.push_back(&record);
      }
    }
  }
  return due;
}

std::vector<Load> loads_of(const Case& spec, const Result& result) {
  return {find_load(result.loads, Side::cuda, load_ms(spec, Side::cuda)),
          find_load(result.loads, Side::graphics, load_ms(spec, Side::graphics))};
}

ExplainedReply perform(Supervisor& supervisor, RequestKind kind, const Case& spec,
                       const RoundOptions& options, Result& result) {
  ExplainedReply answer = supervisor.perform(kind, spec, options);
  if (answer.adapter) add_adapter(result.environment, route_named(spec.route).backend(), *answer.adapter);
  if (!answer.round.other_device.empty()) {
    add_once(result.environment.warnings,
             fmt::format("Some staged cases had graphics on {}, which is not the CUDA device. They price a "
                         "copy between two devices.",
                         answer.round.other_device));
  }
  return answer;
}

class Rounds {
 public:
  Rounds(Supervisor& supervisor, Result& result, const Listener& listener, bool trace, bool is_for_advice)
      : supervisor_(supervisor),
        result_(result),
        listener_(listener),
        trace_(trace),
        is_for_advice_(is_for_advice) {}

  void measure_planned() {
    const Settings& settings = result_.settings;
    for (const CaseResult& record : result_.cases) left_ += record.rounds_left(settings);
    for (std::uint32_t round = 0; round < settings.rounds; ++round) {
      pass(fmt::format("round {} of {}", round + 1, settings.rounds), [&](const CaseResult& record) {
        return record.rounds + record.disturbed_rounds == round && record.rounds_left(settings) > 0;
      });
    }
  }

  void repeat_disturbed() {
    constexpr int max_disturbed_in_a_row = 3;
    disturbed_in_a_row_ = 0;
    for (std::uint32_t round = 0; round < result_.settings.rounds && lasting_disturbance_.empty(); ++round) {
      pass("disturbed rounds again", [&](const CaseResult& record) {
        return disturbed_in_a_row_ < max_disturbed_in_a_row && record.rounds_left(result_.settings) > 0;
      });
    }
  }

  void settle(const std::function<std::vector<Case>()>& unsettled) {
    // Its user is waiting, so this adds only a part of the time that the planned rounds took.
    const double deadline = elapsed_.seconds() + std::max(15.0, elapsed_.seconds() / 2);
    for (std::uint32_t round = 0; round < 2 * result_.settings.rounds && elapsed_.seconds() < deadline;
         ++round) {
      const std::vector<Case> specs = unsettled();
      if (specs.empty()) return;
      left_ = specs.size();
      pass("more rounds, where noise hides the answer",
           [&](const CaseResult& record) { return record.ok() && contains(specs, record.spec); });
    }
  }

 private:
  void pass(const std::string& stage, const IsDue& is_due) {
    // Once a round is enough, and starting NVML takes a while.
    bool wants_reading = result_.environment.compute == "cuda";
    for (const std::string_view backend : names_of(backends)) {
      const std::vector<CaseResult*> due = due_cases(result_, backend, is_due);
      for (CaseResult* record : due) {
        if (!is_due(*record)) continue;
        listener_.progress(done_, left_, stage, case_id(record->spec));
        const std::uint32_t planned = record->rounds_left(result_.settings);
        measure_round(*record);
        // A refusal takes no time, and would make the rest look short.
        if (record->ok()) ++done_;
        left_ -= std::min<std::size_t>(left_, record->ok() ? 1 : planned);
        listener_.changed();
      }
      if (due.empty()) continue;
      if (wants_reading && std::any_of(due.begin(), due.end(), [](auto* record) { return record->ok(); })) {
        add_reading_under_load(result_.environment, supervisor_.read_nvml());
        wants_reading = false;
      }
      supervisor_.dismiss_worker();
    }
  }

  void measure_round(CaseResult& record) {
    const Settings& settings = result_.settings;
    const RoundOptions options{.min_time = settings.min_time,
                               .max_time = settings.max_time,
                               .verify = record.outcome.verified_frames == 0,
                               .rounds = settings.rounds,
                               .trace = trace_ && (record.outcome.trace.empty() || record.is_disturbed()),
                               .loads = loads_of(record.spec, result_)};
    Round measured = perform(supervisor_, RequestKind::measure, record.spec, options, result_).round;
    if (measured.status == Status::ok && done_ == 0 && !measured.disturbed.empty()) {
      listener_.warn(busy_message(measured.disturbed));
      if (is_for_advice_) lasting_disturbance_ = measured.disturbed;
    }
    if (measured.disturbed.empty()) measured.disturbed = lasting_disturbance_;
    disturbed_in_a_row_ = measured.disturbed.empty() ? 0 : disturbed_in_a_row_ + 1;
    add_round(record, measured);
    // A load that was sized on a busy machine is too light for a quiet one.
    if (measured.disturbed.empty() || !lasting_disturbance_.empty()) add_loads(result_, measured.loads);
  }

  [[nodiscard]] std::string busy_message(const std::string& disturbed) const {
    return fmt::format("This machine is busy: {}. {}", disturbance_text(disturbed),
                       is_for_advice_ ? "Only savings that stand clear of that noise will be given."
                                      : "Cases that get no quiet round will not be ranked.");
  }

  Supervisor& supervisor_;
  Result& result_;
  const Listener& listener_;
  bool trace_;
  bool is_for_advice_;
  Stopwatch elapsed_;
  std::size_t done_ = 0;
  std::size_t left_ = 0;
  int disturbed_in_a_row_ = 0;
  std::string lasting_disturbance_;
};

}  // namespace

void measure_rounds(Supervisor& supervisor, Result& result, const Listener& listener, bool trace,
                    const std::function<std::vector<Case>()>& unsettled) {
  Rounds rounds(supervisor, result, listener, trace, unsettled != nullptr);
  rounds.measure_planned();
  rounds.repeat_disturbed();
  if (unsettled) rounds.settle(unsettled);
}

void probe_formats(Supervisor& supervisor, const std::vector<Case>& probes, Result& result,
                   const Listener& listener) {
  std::set<std::tuple<std::string, Resource, Format>> known;
  for (const FormatProbe& row : result.formats) known.emplace(row.route, row.resource, row.format);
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
      listener.progress(done++, left + 1, "formats", spec.route);
      const ExplainedReply answer = perform(supervisor, RequestKind::probe, spec, {}, result);
      row = answer.probe.value_or(row);
      row.status = answer.round.status;
      row.reason = answer.round.reason;
    }
    row.api_channels = row.api_channels == 0 ? info(spec.format).channels : row.api_channels;
    result.formats.push_back(row);
    listener.changed();
  }
  supervisor.dismiss_worker();
}

}  // namespace interopbench::harness
