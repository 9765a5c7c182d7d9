#include "cli/input/command_line.hpp"

#include "catalog/values.hpp"
#include "cli/input/help.hpp"
#include "result/version.hpp"
#include "support/platform.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

using Typed = const std::string&;

Flag axis_flag(const Axis& axis, Plan& plan, std::string_view placeholder = "LIST") {
  return {axis.name, axis.is_switch() ? "" : placeholder, axis.help,
          [&plan, name = axis.name](Typed list) { add_values(plan, name, list); }, !axis.is_switch()};
}

Flag switch_flag(std::string_view name, std::string help, bool& value) {
  return {name, "", std::move(help), [&value](Typed typed) { value = parse_switch(typed); }};
}

Flag seconds_flag(std::string_view name, std::string_view help, double preset, std::optional<double>& time) {
  return {name, "SECONDS", fmt::format("{}. Default: {}", help, preset),
          [&time](Typed typed) { time = parse_seconds(typed); }};
}

void add_selection_flags(Flags& flags, Selection& selection) {
  static constexpr std::array<std::string_view, 2> suite_names{"quick", "full"};
  flags.push_back({"suite", "NAME", "quick (about a minute) or full (every workload, and the format table)",
                   [&](Typed typed) { selection.suite = parse_name("suite", typed, suite_names); }});
  flags.push_back(
      {"plan", "FILE",
       "Your own cases as JSON: an object, or a list of objects, with these axes as keys. Or a result, "
       "to measure its cases again",
       [&](Typed typed) { selection.plan = read_plan(platform::to_path(typed)); }});
  for (const Axis& axis : axes()) flags.push_back(axis_flag(axis, selection.axes));
}

/// The axes describe one frame as it runs today, so the route has a flag that says so.
void add_frame_flags(Flags& flags, Options& options) {
  Plan& plan = options.selection.axes;
  flags.push_back(
      path_flag("like", "Replay the frame of this watch file or frame file. Only --today and --hz change it",
                options.like));
  flags.push_back(path_flag("from", "Judge the cases of this result, and measure nothing", options.from));
  flags.push_back({"today", "ROUTE",
                   "The route that you use now. Default: the first that runs here, such as gl/register",
                   [&](Typed typed) { add_values(plan, "route", typed); }});
  for (Axis axis : axes()) {
    if (axis.name == "route") axis.help = "The same as --today";
    if (axis.name == "method") axis.help = "The method that you use now. Default: the workload's first";
    flags.push_back(axis_flag(axis, plan, "VALUE"));
  }
}

Flags flags_of(Command command, Options& options) {
  using enum Command;
  const Settings usual = command == advise ? advice_settings : Settings{};
  Flags flags;
  if (command == list || command == run) add_selection_flags(flags, options.selection);
  if (command == list) return flags;
  if (command == advise) add_frame_flags(flags, options);
  if (command == doctor) {
    flags.push_back({"error", "TEXT",
                     "Explain this CUDA error, by its number, name or whole message, and try no route",
                     [&](Typed typed) { options.error = typed; }});
    flags.push_back({"call", "NAME", "The function that gave that error",
                     [&](Typed typed) { options.call = printable(trim(typed)); }});
  }
  if (command == formats) {
    for (const char* axis : {"route", "resource", "format"})
      flags.push_back(axis_flag(axis_named(axis), options.selection.axes));
  }
  if (command == run) {
    flags.push_back(switch_flag(
        "resume", "Go on with the run in --out, and try again what crashed, hung or was disturbed",
        options.resume));
    flags.push_back(switch_flag("in-process",
                                "Run one backend's cases in this process, for Nsight or a debugger",
                                options.in_process));
  }
  if (command == run || command == advise) {
    flags.push_back(path_flag("out", "The result file. Default: interopbench-DATE-TIME.json", options.out));
    flags.push_back(path_flag(
        "trace", "Some frames of each case on CPU, CUDA and graphics tracks, for Perfetto", options.trace));
    flags.push_back({"rounds", "N",
                     fmt::format("Fresh processes in which each case is measured. Default: {}", usual.rounds),
                     [&](Typed typed) { options.rounds = parse_number(typed, 1, max_rounds); }});
    flags.push_back(seconds_flag("min-time", "Least sampling time of a case in a round", usual.min_time,
                                 options.min_time));
    flags.push_back(seconds_flag("max-time", "Most sampling time of a case in a round", usual.max_time,
                                 options.max_time));
  } else {
    flags.push_back(switch_flag("json", "Print JSON instead of text", options.json));
  }
  flags.push_back(seconds_flag("timeout", "When one step counts as hung", usual.timeout, options.timeout));
  flags.push_back({"device", "N", "The CUDA device, as 'doctor' numbers them. Default: 0",
                   [&](Typed typed) { options.device = parse_number(typed, 0, max_device); }});
  return flags;
}

std::vector<std::string> with_file_names(const Flags& flags, std::vector<std::string> words) {
  const auto file_name = [](std::string_view path) {
    return platform::to_text(platform::to_path(path).filename());
  };
  for (const Flag& row : flags) {
    const std::string flag = fmt::format("--{}", row.name);
    for (std::size_t i = 1; row.placeholder == "FILE" && i < words.size(); ++i) {
      if (words[i - 1] == flag) words[i] = file_name(words[i]);
      if (words[i].starts_with(flag + "="))
        words[i] = flag + "=" + file_name(words[i].substr(flag.size() + 1));
    }
  }
  return words;
}

}  // namespace

Options parse_command_line(const std::vector<std::string>& arguments, std::string_view backend) {
  const std::string program = backend.empty() ? "interopbench" : fmt::format("interopbench-{}", backend);
  if (arguments.size() < 2) throw UsageError("a command is missing.\n\n" + program_help(program));
  std::string name = lower_case(arguments[1]);
  std::vector<std::string> words(arguments.begin() + 2, arguments.end());
  if (name == "--version") {
    const std::string_view commit = tool_commit;
    return {.text = fmt::format("{} {}{}\n", program, tool_version,
                                commit.empty() ? "" : fmt::format(" ({})", commit))};
  }
  if (contains(Names{"help", "--help", "-h"}, name)) {
    if (words.empty()) return {.text = program_help(program)};
    name = lower_case(words.front());
    words.assign(1, "--help");
  }
  if (name.starts_with('-')) {
    throw UsageError(fmt::format("a command belongs before {}. Choices: {}, --help, --version", quote(name),
                                 join(names_of(commands))));
  }
  const CommandInfo& row = commands.at(parse_index("command", name, names_of(commands)));
  if (row.command == Command::watch) return {.command = row.command, .watch_words = words};

  Options options{.command = row.command, .program = arguments.front(), .selection = {.backend = backend}};
  const Flags flags = flags_of(row.command, options);
  if (!parse_flags(flags, words)) return {.text = command_help(program, row, flags)};
  options.recorded = with_file_names(flags, arguments);
  options.recorded.front() = program;
  if (options.call && !options.error) throw UsageError("--call needs --error with what that function gave");
  if (options.resume && !options.out) throw UsageError("--resume needs --out with the file to go on with");
  if (options.min_time && options.max_time && *options.min_time > *options.max_time)
    throw UsageError(
        fmt::format("--min-time {} is above --max-time {}", *options.min_time, *options.max_time));
  return options;
}

}  // namespace interopbench::harness
