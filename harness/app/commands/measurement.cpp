#include "app/commands/measurement.hpp"

#include "app/output/advice_text.hpp"
#include "app/output/summary.hpp"
#include "app/result/trace_json.hpp"
#include "app/workers/schedule.hpp"
#include "support/terminal.hpp"
#include "support/usage_error.hpp"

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
    measure_rounds(supervisor, result, changed, options.trace.has_value());
    if (result.settings.formats)
      probe_formats(supervisor, select_probes({"", {}, {}, options.selection.backend}), result, changed);
    result.complete = true;
  } catch (const Interrupted&) {
    result.complete = false;
  }
  supervisor.while_waiting = [] {};
}

}  // namespace

Settings with_options(Settings settings, const Options& options) {
  settings.rounds = options.rounds.value_or(settings.rounds);
  settings.device = options.device.value_or(settings.device);
  // A time that was left out gives way to one that was typed.
  settings.max_time = options.max_time.value_or(std::max(settings.max_time, options.min_time.value_or(0)));
  settings.min_time = options.min_time.value_or(std::min(settings.min_time, settings.max_time));
  // A case samples several metrics and baselines, each for up to max_time.
  const double min_timeout = options.resume ? 0 : 20 * settings.max_time;
  settings.timeout = options.timeout.value_or(std::max(settings.timeout, min_timeout));
  settings.formats = settings.formats || options.selection.includes_formats();
  return settings;
}

void check_output_files(const Options& options) {
  if (options.out) check_may_write(*options.out);
  if (options.trace) check_may_write(*options.trace, trace_kind);
}

int measure_and_report(const Options& options, Supervisor& supervisor, Result& result) {
  const std::filesystem::path path = options.out ? *options.out : claim_default_path();
  const std::string file_name = platform::to_text(path);
  ResultFile file(path, result);
  file.save();
  print_message(fmt::format("Measuring {} in {}, into {}\n", counted(result.cases.size(), "case"),
                            counted(result.settings.rounds, "round"), file_name));
  measure(options, supervisor, result, file);
  try {
    file.save();
  } catch (const UsageError&) {
    print_result(summary(result));  // It is all that is left of the last rounds.
    throw;
  }
  print_result(result.complete && !result.today.empty() ? advice_text(result) : summary(result));
  print_message(fmt::format("The result is in {}\n", file_name));
  if (options.trace) {
    save_file(*options.trace, trace_json(result));
    print_message(fmt::format("The trace is in {}. Open it at https://ui.perfetto.dev\n",
                              platform::to_text(*options.trace)));
  }
  if (!result.complete) {
    print_message(
        fmt::format("To measure the rest: {} run --resume --out {}\n", options.recorded.front(), file_name));
    throw Interrupted();
  }
  std::vector<Status> statuses;
  statuses.reserve(result.cases.size());
  for (const CaseResult& record : result.cases) statuses.push_back(record.outcome.status);
  return exit_status(statuses);
}

}  // namespace interopbench::harness
