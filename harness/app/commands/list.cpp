#include "app/commands/commands.hpp"
#include "app/exit_status.hpp"
#include "app/result/settings.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {

int list_command(const Options& options, const Installation& installation) {
  Supervisor supervisor(installation, Settings{}.timeout);
  if (options.selection.depends_on_gpu()) supervisor.find_gpu(0, select_routes(options.selection));
  std::string ids;
  for (const Case& spec : select_cases(options.selection, supervisor.machine())) {
    ids += case_id(spec) + "\n";
  }
  print_result(ids);
  return exit_done;
}

}  // namespace interopbench::harness
