#include "cli/input/help.hpp"

#include "cases/roles.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {

namespace {

/// A flag or a name, with its description in a column beside it.
std::string help_line(std::string_view name, std::string_view description) {
  constexpr std::size_t indent = 22;
  return fmt::format("  {:<{}} {}\n", name, indent - 3, trim(paragraph(description, indent)));
}

}  // namespace

std::string program_help(std::string_view program) {
  std::string text = fmt::format(
      "Measures what it costs to share data between CUDA and OpenGL, Vulkan or Direct3D 11.\n"
      "Usage: {} COMMAND [FLAGS]\n\nCommands:\n",
      program);
  for (const CommandInfo& command : commands)
    text += fmt::format("  {:<9}{}\n", command.name, command.summary);
  return text + fmt::format(R"(
Examples:
  {0} doctor
  {0} advise --cuda-ms 4 --graphics-ms 2 --hz 144 --size 1440p
  {0} watch -- ./viewer
  {0} run
  {0} run --workload copy --size 1080p,4k --out copy.json
  {0} run --help
  {0} --version

Exit status: 0 done; 1 a case ended as wrong-data, error or timeout; 2 bad usage or a bad file;
3 nothing could run here, or the machine is too noisy for advice. watch has the status of its program.
)",
                            program);
}

std::string command_help(std::string_view program, const CommandInfo& command, const Flags& rows) {
  std::string flags;
  for (const Flag& flag : rows)
    flags += help_line(fmt::format("--{} {}", flag.name, flag.placeholder), flag.help);
  std::string text =
      fmt::format("{}\nUsage: {} {} [FLAGS]{}\n\nFlags:\n{}", command.summary, program, command.name,
                  command.command == Command::watch ? " -- PROGRAM [ARGUMENT...]" : "", flags);
  if (mentions(flags, "--suite")) {
    text += set_off(
        "With no suite, plan or axis: the quick suite. Axes alone give their product; beside a suite or a "
        "plan they filter it. A LIST is separated by commas.");
  }
  if (mentions(flags, "--workload")) {
    text += "\nWorkloads and their methods:\n";
    for (const WorkloadInfo& workload : workloads()) {
      if (command.command != Command::advise || is_whole_frame(workload))
        text += help_line(workload.name, fmt::format("{} ({})", workload.summary, join(workload.methods)));
    }
  }
  text += "\nExamples:\n";
  for (const std::string_view example : split(command.examples, '\n'))
    text += paragraph(fmt::format("{} {} {}", program, command.name, example), 2);
  return text;
}

}  // namespace interopbench::harness
