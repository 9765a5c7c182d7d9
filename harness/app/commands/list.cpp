#include "app/commands/commands.hpp"
#include "app/exit_status.hpp"
#include "app/result/settings.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {

int list_command(const Options& options, const Installation& installation) {
  Supervisor supervisor(installation, Settings{}.timeout);
  if (options.selection.depends_on_gpu()) supervisor.find_gpu(0, select_routes(options.selection));
  std::string ids;
  const std::vector<Case> cases = select_cases(options.selection, supervisor.machine());
  for (const Case& spec : cases) ids += case_id(spec) + "\n";
  warn_of_left_out(options.selection, cases);
  print_result(ids);
  return exit_done;
}

}  // namespace interopbench::harness
