#include "cli/program.hpp"

#include "catalog/routes.hpp"
#include "cli/commands/commands.hpp"
#include "result/exit_status.hpp"
#include "support/terminal.hpp"
#include "support/usage_error.hpp"
#include "workers/worker.hpp"

namespace interopbench::harness {
namespace {

/// The front program has no backend of its own to run in process.
[[noreturn]] void become_backend(const Options& options, const Installation& installation,
                                 const std::vector<std::string>& arguments) {
  Names used;
  for (const std::string_view route : likely_routes(options.selection))
    add_once(used, route_named(route).backend());
  if (used.size() > 1) {
    throw UsageError(
        fmt::format("--in-process runs one backend, and these cases are on {}. Choose one with --route, or "
                    "start its own program, such as interopbench-{}",
                    join(used), used.front()));
  }
  const std::filesystem::path program = installation.program_of(used.front());
  try {
    platform::become(program, arguments);
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("--in-process: this process cannot become {0} ({1}). Start {0} itself",
                                 platform::to_text(program.filename()), error.code().message()));
  }
}

[[noreturn]] void become_watch(const Options& options, const Installation& installation) {
  if (platform::is_windows)
    throw UsageError("watch works only on Linux. Here, describe your frame to 'interopbench advise'");
  std::vector<std::string> arguments = options.watch_words;
  arguments.insert(arguments.begin(), "interopbench-watch");
  try {
    platform::become(installation.own_program.parent_path() / arguments.front(), arguments);
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("interopbench-watch cannot start ({}): it belongs beside this program",
                                 error.code().message()));
  }
}

int dispatch(const std::vector<std::string>& arguments, Backend* backend) {
  if (arguments.size() == 2 && arguments[1] == worker_flag) {
    run_worker(backend);
    return exit_done;
  }
  Installation installation{platform::own_executable(), backend != nullptr ? backend->name() : ""};
  const Options options = parse_command_line(arguments, installation.own_backend);
  if (options.in_process) {
    if (backend == nullptr) become_backend(options, installation, arguments);
    installation.in_process = backend;
  } else if (options.command != Command::watch) {
    // In process nothing else could end a hang, so Ctrl-C keeps its usual meaning there. Under `watch` the
    // signals are the program's.
    platform::catch_stop_signals();
  }
  switch (options.command) {
    case Command::advise: return advise_command(options, installation);
    case Command::doctor: return doctor_command(options, installation);
    case Command::formats: return formats_command(options, installation);
    case Command::list: return list_command(options, installation);
    case Command::run: return run_command(options, installation);
    case Command::watch: become_watch(options, installation);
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
