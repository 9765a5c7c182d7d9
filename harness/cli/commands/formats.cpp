#include "cli/commands/commands.hpp"
#include "cli/output/format_table.hpp"
#include "cli/output/progress.hpp"
#include "cli/output/summary.hpp"
#include "result/result_json.hpp"
#include "support/terminal.hpp"
#include "workers/schedule.hpp"

namespace interopbench::harness {

int formats_command(const Options& options, const Installation& installation) {
  const Selection selection = with_single_formats(options.selection);
  const std::vector<Case> probes = select_probes(selection);
  warn_of_left_out(selection, probes);
  Settings settings;
  settings.timeout = options.timeout.value_or(settings.timeout);
  settings.device = options.device.value_or(settings.device);
  settings.formats = true;
  Supervisor supervisor(installation, settings.timeout);
  supervisor.find_gpu(settings.device, select_routes(options.selection));
  Result result = begin_result(options.recorded, settings, supervisor.system());
  probe_formats(supervisor, probes, result, Progress().listener());
  result.complete = true;

  if (!options.json) {
    for (FormatProbe& probe : result.formats) probe.route = route_label(result.environment, probe.route);
  }
  print_result(options.json ? ResultFormatter().format(result)
                            : environment_banner(result.environment) + format_table(result.formats));
  std::vector<Status> statuses;
  statuses.reserve(result.formats.size());
  for (const FormatProbe& probe : result.formats) statuses.push_back(probe.status);
  return exit_status(statuses);
}

}  // namespace interopbench::harness
