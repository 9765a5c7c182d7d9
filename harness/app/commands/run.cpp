#include <unordered_set>

#include "app/commands/commands.hpp"
#include "app/commands/resume.hpp"
#include "app/output/summary.hpp"
#include "app/result/result_file.hpp"
#include "app/workers/schedule.hpp"
#include "catalog/routes.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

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

/// The routes whose workers are worth starting. It also refuses a bad product before any of them starts.
Names likely_routes(const Selection& selection) {
  if (selection.depends_on_gpu()) return select_routes(selection);
  Names used;
  for (const Case& spec : select_cases(selection, false)) add_once(used, route_named(spec.route).name);
  return used;
}

void add_cases(Result& result, const std::vector<Case>& specs) {
  std::unordered_set<std::string> ids;
  for (const CaseResult& record : result.cases) ids.insert(case_id(record.spec));
  for (const Case& spec : specs) {
    if (!ids.contains(case_id(spec))) result.cases.push_back({spec});
  }
}

/// Stops early, with the result incomplete, on Ctrl-C.
void measure(Supervisor& supervisor, Result& result, ResultFile& file, std::string_view own_backend) {
  const auto changed = [&file] {
    file.note_change();
    file.save_if_due();
  };
  supervisor.while_waiting = [&file] { file.save_if_due(); };
  try {
    measure_rounds(supervisor, result, changed);
    if (result.settings.formats)
      probe_formats(supervisor, select_probes({"", {}, {}, own_backend}), result, changed);
    result.complete = true;
  } catch (const Interrupted&) {
    result.complete = false;
  }
  supervisor.while_waiting = [] {};
}

}  // namespace

int run_command(const Options& options, const Installation& installation) {
  const Selection& selection = options.selection;
  const Names used_routes = likely_routes(selection);
  std::optional<Result> earlier;
  if (options.resume) earlier = load_result(*options.out);
  if (earlier) check_own_backend(*earlier, selection.backend);
  if (options.out) check_may_write(*options.out);
  const Settings settings = with_options(earlier ? earlier->settings : Settings{}, options);

  Supervisor supervisor(installation, settings.timeout);
  supervisor.find_gpu(settings.device, used_routes);
  Result result = begin_result(options.recorded, settings, supervisor.system());
  if (earlier) result = continued(std::move(*earlier), result, supervisor, platform::to_text(*options.out));
  if (!options.resume || !selection.is_default()) {
    add_cases(result, select_cases(selection, supervisor.system().device.has_value()));
  }

  const std::filesystem::path path = options.out ? *options.out : claim_default_path();
  const std::string file_name = platform::to_text(path);
  ResultFile file(path, result);
  file.save();
  print_message(fmt::format("Measuring {} in {}, into {}\n", counted(result.cases.size(), "case"),
                            counted(settings.rounds, "round"), file_name));
  measure(supervisor, result, file, selection.backend);
  try {
    file.save();
  } catch (const UsageError&) {
    print_result(summary(result));  // It is all that is left of the last rounds.
    throw;
  }
  print_result(summary(result));
  print_message(fmt::format("The result is in {}\n", file_name));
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
