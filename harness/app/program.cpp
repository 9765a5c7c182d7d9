#include "app/program.hpp"

#include "app/commands/commands.hpp"
#include "app/exit_status.hpp"
#include "app/workers/worker.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

int dispatch(const std::vector<std::string>& arguments, Backend* backend) {
  if (arguments.size() == 2 && arguments[1] == worker_flag) {
    run_worker(backend);
    return exit_done;
  }
  const Installation installation{platform::own_executable(), backend != nullptr ? backend->name() : ""};
  const Options options = parse_command_line(arguments, installation.own_backend);
  platform::catch_stop_signals();
  switch (options.command) {
    case Command::doctor: return doctor_command(options, installation);
    case Command::formats: return formats_command(options, installation);
    case Command::list: return list_command(options, installation);
    case Command::run: return run_command(options, installation);
    case Command::show_text: break;
  }
  print_result(options.text);
  return exit_done;
}

}  // namespace

int run_program(int argc, char** argv, Backend* backend) {
  try {
    return dispatch(platform::arguments(argc, argv), backend);
  } catch (const Interrupted&) {
    print_message("interopbench: interrupted\n");
    return exit_interrupted + platform::stop_signal();
  } catch (const std::exception& error) {
    // Faults of drivers stay in the workers, so what gets here is about input, files or output.
    print_message(std::string("interopbench: ") + error.what() + "\n");
    return exit_bad_usage;
  }
}

}  // namespace interopbench::harness
