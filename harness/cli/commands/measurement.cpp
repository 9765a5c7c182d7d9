#include "cli/commands/measurement.hpp"

#include "advice/judge.hpp"
#include "catalog/values.hpp"
#include "cli/output/progress.hpp"
#include "cli/output/summary.hpp"
#include "result/trace_json.hpp"
#include "support/terminal.hpp"
#include "support/usage_error.hpp"
#include "workers/schedule.hpp"

namespace interopbench::harness {
namespace {

/// Stops early, with the result incomplete, on Ctrl-C.
void measure(const Options& options, Supervisor& supervisor, Result& result, ResultFile& file) {
  const auto changed = [&file] {
    file.note_change();
    file.save_if_due();
  };
  supervisor.while_waiting = [&file] { file.save_if_due(); };
  try {
    std::function<std::vector<Case>()> unsettled;
    if (!result.today.empty()) unsettled = [&result] { return unsettled_ways(result); };
    measure_rounds(supervisor, result, Progress().listener(changed), options.trace.has_value(), unsettled);
    if (result.settings.formats)
      probe_formats(supervisor, select_probes({"", {}, {}, options.selection.backend}), result,
                    Progress().listener(changed));
    result.complete = true;
  } catch (const Interrupted&) {
    result.complete = false;
  }
  supervisor.while_waiting = [] {};
}

/// Empty where resuming would add nothing.
std::string how_to_go_on(const Options& options, const Result& result, const OutputFile& out) {
  const bool is_worth_it = std::any_of(result.cases.begin(), result.cases.end(), [&](CaseResult record) {
    reopen(record);
    return record.rounds_left(result.settings) > 0;
  });
  if (result.complete && !is_worth_it) return "";
  const std::string file = out.name().starts_with('-') ? "./" + out.name() : out.name();
  return fmt::format("To measure the rest: {}\n",
                     shell_command({options.program, "run", "--resume", "--out", file}));
}

}  // namespace

Settings with_options(Settings settings, const Options& options) {
  settings.rounds = options.rounds.value_or(settings.rounds);
  settings.device = options.device.value_or(settings.device);
  // A time that was left out gives way to one that was typed.
  settings.max_time = options.max_time.value_or(std::max(settings.max_time, options.min_time.value_or(0)));
  settings.min_time = options.min_time.value_or(std::min(settings.min_time, settings.max_time));
  // A case samples several metrics and baselines, each for up to max_time.
  const double min_timeout = options.resume ? 0 : std::min(20 * settings.max_time, max_seconds);
  settings.timeout = options.timeout.value_or(std::max(settings.timeout, min_timeout));
  settings.formats = settings.formats || options.selection.includes_formats();
  return settings;
}

OutputFiles::OutputFiles(const Options& options, FileKind out_kind) : kind(out_kind) {
  using enum OutputFile::Earlier;
  if (options.out && options.trace &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(*options.out)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(*options.trace)))
    throw UsageError("--trace and --out name the same file: give each its own");
  if (options.out) out.emplace(*options.out, kind, options.resume ? continued : kept_beside);
  if (options.trace) trace.emplace(*options.trace, trace_kind);
}

void record_failed_start(const Options& options, OutputFiles& files, const Supervisor& supervisor,
                         const Settings& settings, const std::string& cause) {
  if (options.resume) return;
  Result result = begin_result(options.recorded, settings, supervisor.system());
  result.environment.warnings.push_back("Nothing was measured: " + cause);
  if (files.out) {
    ResultFile(*files.out, result).save();
    print_message(files.out->whereabouts("result") + "\n");
  }
  if (files.trace) write_trace(*files.trace, {}, result.environment.compute);
}

void find_gpu(const Options& options, OutputFiles& files, Supervisor& supervisor, const Settings& settings,
              const Names& used_routes) {
  try {
    supervisor.find_gpu(settings.device, used_routes);
  } catch (const UsageError& error) {
    record_failed_start(options, files, supervisor, settings, error.what());
    throw;
  } catch (const Interrupted&) {
    record_failed_start(options, files, supervisor, settings, "the run was interrupted");
    throw;
  }
}

int advice_status(const Result& result) {
  return !result.advice.empty() && result.advice.front().withheld.empty() ? exit_done : exit_no_answer;
}

int measure_and_report(const Options& options, OutputFiles& files, Supervisor& supervisor, Result& result) {
  OutputFile& out = files.result("interopbench");
  ResultFile file(out, result);
  file.save();
  print_message(fmt::format("Measuring {} in {}, into {}\n", counted(result.cases.size(), "case"),
                            counted(result.settings.rounds, "round"), out.name()));
  measure(options, supervisor, result, file);
  write_advice(result);
  try {
    file.save();
  } catch (const UsageError&) {
    print_result(summary(result));  // It is all that is left of the last rounds.
    throw;
  }
  print_result(result.complete && !result.today.empty() ? advice_summary(result) : summary(result));
  print_message(not_measured(result));
  print_message(out.whereabouts("result") + "\n");
  if (files.trace) write_trace(*files.trace, traces_of(result), result.environment.compute);
  print_message(how_to_go_on(options, result, out));
  if (!result.complete) throw Interrupted();
  std::vector<Status> statuses;
  statuses.reserve(result.cases.size());
  for (const CaseResult& record : result.cases) statuses.push_back(record.outcome.status);
  const int status = exit_status(statuses);
  return status == exit_done && !result.today.empty() ? advice_status(result) : status;
}

}  // namespace interopbench::harness
