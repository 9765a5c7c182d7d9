#include "advice/judge.hpp"
#include "advice/ways.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/measurement.hpp"
#include "cli/output/summary.hpp"
#include "result/exit_status.hpp"
#include "support/terminal.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

/// A few frames with neither load nor pace show whether a way runs at all.
Round try_briefly(Supervisor& supervisor, Case spec) {
  spec.cuda_ms = spec.graphics_ms = spec.hz = 0;
  return supervisor.perform(RequestKind::verify, spec).round;
}

int advise_from(const Options& options, const std::filesystem::path& path) {
  Plan axes = options.selection.axes;
  const std::string route = axes.contains("route") ? value_text(axes.extract("route").mapped().front()) : "";
  if (!axes.empty() || options.trace || options.rounds || options.min_time || options.max_time)
    throw UsageError("--from measures nothing, so it takes only --today and --out");
  Result result = load_result(path, "judge");
  OutputFiles files(options, result_kind);
  write_advice(result, route);
  print_result(advice_summary(result, route));
  ResultFile(files.result("interopbench"), result).save();
  print_message(files.out->whereabouts("result") + "\n");
  return advice_status(result);
}

}  // namespace

int advise_command(const Options& options, const Installation& installation) {
  if (options.from) return advise_from(options, *options.from);
  const std::vector<Case> candidates = candidates_for_today(options.selection);
  OutputFiles files(options, result_kind);
  const Settings settings = with_options(advice_settings, options);
  const Names own_routes = select_routes({.backend = options.selection.backend});
  Supervisor supervisor(installation, settings.timeout);
  find_gpu(options, files, supervisor, settings, select_routes(options.selection));

  std::vector<Status> failures;
  std::vector<std::string> reasons;
  for (const Case& today : candidates) {
    const Round trial = try_briefly(supervisor, today);
    if (trial.status != Status::ok) {
      failures.push_back(trial.status);
      if (contains(reasons, trial.reason)) continue;
      reasons.push_back(trial.reason);
      print_message(paragraph(fmt::format("This frame does not run on {} ({}): {}", today.route,
                                          name(trial.status), trial.reason)));
      continue;
    }
    Result result = begin_result(options.recorded, settings, supervisor.system());
    result.today = case_id(today);
    for (const Case& way : ways_to_try(today, own_routes)) result.cases.push_back({way});
    const int status = measure_and_report(options, files, supervisor, result);
    return exit_status(failures) == exit_case_failed ? exit_case_failed : status;
  }
  print_message(
      "There is no advice, since there is nothing to compare with. Describe the frame as it runs today.\n");
  record_failed_start(options, files, supervisor, settings, join(reasons, "; "));
  return exit_status(failures);
}

}  // namespace interopbench::harness
