#include "catalog/routes.hpp"
#include "cli/commands/commands.hpp"
#include "result/exit_status.hpp"
#include "result/settings.hpp"
#include "support/groups.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

void warn_of_refusals(const std::vector<Case>& cases) {
  Groups<const Case*> by_reason;
  for (const Case& spec : cases) {
    const bool runs_here = route_named(spec.route).is_for_this_system();
    if (const Refusal refusal =
            runs_here ? why_no_machine_runs(spec) : spec.route + " is not for this operating system")
      by_reason.add(*refusal, &spec);
  }
  for (const auto& [reason, specs] : by_reason) {
    print_message(paragraph(fmt::format("warning: run will refuse {}{}: {}.", case_id(*specs.front()),
                                        specs.size() > 1 ? fmt::format(" and {} more", specs.size() - 1) : "",
                                        reason)));
  }
}

}  // namespace

int list_command(const Options& options, const Installation& installation) {
  Supervisor supervisor(installation, Settings{}.timeout);
  if (options.selection.depends_on_gpu()) supervisor.find_gpu(0, select_routes(options.selection));
  std::string ids;
  const std::vector<Case> cases = select_cases(options.selection, supervisor.machine());
  for (const Case& spec : cases) ids += case_id(spec) + "\n";
  warn_of_left_out(options.selection, cases);
  warn_of_refusals(cases);
  print_result(ids);
  return exit_done;
}

}  // namespace interopbench::harness
