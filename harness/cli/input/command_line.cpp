#include "cli/input/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "catalog/values.hpp"
#include "cli/input/help.hpp"
#include "cli/input/plan_file.hpp"
#include "result/settings.hpp"
#include "result/version.hpp"
#include "support/platform.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

using Typed = const std::string&;
using Reader = std::function<void(Typed)>;

constexpr std::array<std::string_view, 2> suite_names{"quick", "full"};

/// A flag whose validator stores each of its values. With no `placeholder` it is a switch.
CLI::Option* add_flag(CLI::App& command, std::string_view name, Typed placeholder, Typed help,
                      const Reader& read) {
  const std::string flag = fmt::format("--{}", name);
  CLI::Option* option = placeholder.empty()
                            ? command.add_flag(flag, help)
                            : command.add_option(flag, CLI::callback_t{}, help)->type_name(placeholder);
  return option->multi_option_policy(CLI::MultiOptionPolicy::Throw)->each([read](Typed typed) {
    // CLI11 gives a flag the next word whatever it is, so "--out --resume" would name a file "--resume".
    if (typed.starts_with("--")) throw CLI::ValidationError("it needs a value");
    try {
      read(typed);
    } catch (const UsageError& error) {
      throw CLI::ValidationError(error.what());
    }
  });
}

void add_axis(CLI::App& command, const Axis& axis, Plan& plan, Typed placeholder = "LIST") {
  CLI::Option* option = add_flag(command, axis.name, axis.is_switch() ? "" : placeholder, axis.help,
                                 [&plan, name = axis.name](Typed list) { add_values(plan, name, list); });
  // A list takes further words, since the shell splits "a, b" in two.
  if (!axis.is_switch()) option->expected(1, -1)->allow_extra_args()->take_all();
}

std::filesystem::path parse_path(Typed typed) {
  if (typed.empty()) throw UsageError("the file's name is empty");
  return platform::to_path(typed);
}

void add_selection_flags(CLI::App& command, Selection& selection) {
  add_flag(command, "suite", "NAME", "quick (about a minute) or full (every workload, and the format table)",
           [&](Typed typed) { selection.suite = parse_name("suite", typed, suite_names); });
  add_flag(command, "plan", "FILE",
           "Your own cases as JSON: an object, or a list of objects, with these axes as keys. Or a result, "
           "to measure its cases again",
           [&](Typed typed) { selection.plan = read_plan(parse_path(typed)); });
  for (const Axis& axis : axes()) add_axis(command, axis, selection.axes);
}

/// The axes describe one frame as it runs today, so the route has a flag that says so.
void add_frame_flags(CLI::App& command, Plan& plan) {
  add_flag(command, "today", "ROUTE",
           "The route that you use now. Default: the first that runs here, such as gl/register",
           [&](Typed typed) { add_values(plan, "route", typed); });
  for (Axis axis : axes()) {
    if (axis.name == "route") axis.help = "The same as --today";
    if (axis.name == "method") axis.help = "The method that you use now. Default: the workload's first";
    add_axis(command, axis, plan, "VALUE");
  }
}

void add_watch_flags(CLI::App& command, Options& options) {
  add_flag(command, "seconds", "SECONDS",
           "End the recording then, and report while the program runs on. Default: at its end",
           [&](Typed typed) { options.seconds = parse_seconds(typed); });
  add_flag(command, "out", "FILE", "The result file. Default: interopbench-watch-DATE-TIME.json",
           [&](Typed typed) { options.out = parse_path(typed); });
  add_flag(command, "trace", "FILE", "The last frames on CPU, CUDA and graphics tracks, for Perfetto",
           [&](Typed typed) { options.trace = parse_path(typed); });
}

void add_flags(CLI::App& command, Command which, Options& options) {
  using enum Command;
  if (which == watch) return add_watch_flags(command, options);
  const Settings usual = which == advise ? advice_settings : Settings{};
  const auto add_seconds = [&](std::string_view name, std::string_view help, double preset,
                               std::optional<double>& time) {
    add_flag(command, name, "SECONDS", fmt::format("{}. Default: {}", help, preset),
             [&time](Typed typed) { time = parse_seconds(typed); });
  };
  if (which == list || which == run) add_selection_flags(command, options.selection);
  if (which == list) return;
  if (which == advise) add_frame_flags(command, options.selection.axes);
  if (which == formats) {
    for (const char* axis : {"route", "resource", "format"})
      add_axis(command, axis_named(axis), options.selection.axes);
  }
  if (which == run) {
    add_flag(command, "resume", "",
             "Go on with the run in --out, and try again what crashed, hung or was disturbed",
             [&](Typed typed) { options.resume = parse_switch(typed); });
    add_flag(command, "in-process", "", "Run one backend's cases in this process, for Nsight or a debugger",
             [&](Typed typed) { options.in_process = parse_switch(typed); });
  }
  if (which == run || which == advise) {
    add_flag(command, "out", "FILE", "The result file. Default: interopbench-DATE-TIME.json",
             [&](Typed typed) { options.out = parse_path(typed); });
    add_flag(command, "trace", "FILE",
             "Some frames of each case on CPU, CUDA and graphics tracks, for Perfetto",
             [&](Typed typed) { options.trace = parse_path(typed); });
    add_flag(command, "rounds", "N",
             fmt::format("Fresh processes in which each case is measured. Default: {}", usual.rounds),
             [&](Typed typed) { options.rounds = parse_number(typed, 1, max_rounds); });
    add_seconds("min-time", "Least sampling time of a case in a round", usual.min_time, options.min_time);
    add_seconds("max-time", "Most sampling time of a case in a round", usual.max_time, options.max_time);
  } else {
    add_flag(command, "json", "", "Print JSON instead of text",
             [&](Typed typed) { options.json = parse_switch(typed); });
  }
  add_seconds("timeout", "When one step counts as hung", usual.timeout, options.timeout);
  add_flag(command, "device", "N", "The CUDA device, as 'doctor' numbers them. Default: 0",
           [&](Typed typed) { options.device = parse_number(typed, 0, max_device); });
}

/// CLI11 would refuse these words too, but with no suggestion.
void refuse_extras(const CLI::App& command, Typed program) {
  if (command.remaining_size() == 0) return;
  const std::string word = command.remaining().front();
  if (command.get_parent() == nullptr) {
    if (!word.starts_with('-')) throw UsageError(unknown_name("command", word, names_of(commands)));
    throw UsageError(fmt::format("a command belongs before {}. Choices: {}, --help, --version", quote(word),
                                 join(names_of(commands))));
  }
  if (!word.starts_with('-')) {
    throw UsageError(
        fmt::format("{} follows no flag. See '{} {} --help'", quote(word), program, command.get_name()));
  }
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    if (option != command.get_help_ptr()) flags.push_back(option->get_name());
  }
  throw UsageError(unknown_name("flag", split(word, '=').front(), Names(flags.begin(), flags.end())));
}

/// CLI11's own layout changes from version to version.
std::string flags_help(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : command.get_options()) {
    const std::string placeholder = option->get_expected_min() > 0 ? option->get_type_name() : "";
    text += help_line(option->get_name() + " " + placeholder, option->get_description());
  }
  return text;
}

std::vector<std::string> without_folders(std::vector<std::string> words) {
  const auto file_name = [](std::string_view path) {
    return platform::to_text(platform::to_path(path).filename());
  };
  for (std::size_t i = 1; i < words.size(); ++i) {
    for (const std::string flag : {"--out", "--plan", "--trace"}) {
      if (words[i - 1] == flag) words[i] = file_name(words[i]);
      if (words[i].starts_with(flag + "="))
        words[i] = flag + "=" + file_name(words[i].substr(flag.size() + 1));
    }
  }
  return words;
}

/// Where the watched program's own words start: after "--", or at the first that is neither flag nor value.
std::size_t start_of_watched(const std::vector<std::string>& arguments) {
  if (lower_case(arguments[1]) != "watch") return arguments.size();
  std::size_t i = 2;
  for (; i < arguments.size() && arguments[i] != "--" && arguments[i].starts_with('-'); ++i) {
    const bool takes_next =
        arguments[i].starts_with("--") && arguments[i] != "--help" && !mentions(arguments[i], "=");
    if (takes_next && i + 1 < arguments.size() && arguments[i + 1] != "--") ++i;
  }
  return i;
}

}  // namespace

Options parse_command_line(const std::vector<std::string>& arguments, std::string_view backend) {
  const std::string program = backend.empty() ? "interopbench" : fmt::format("interopbench-{}", backend);
  if (arguments.size() < 2) throw UsageError("a command is missing.\n\n" + program_help(program));
  Options options{.program = arguments.front(),
                  .recorded = without_folders(arguments),
                  .selection = {.backend = backend}};
  options.recorded.front() = program;

  CLI::App app;
  app.allow_extras()->allow_windows_style_options(false)->ignore_case()->require_subcommand(0, 1);
  const CLI::Option* version = app.add_flag("--version");
  for (const CommandInfo& row : commands)
    add_flags(*app.add_subcommand(std::string(row.name)), row.command, options);
  const auto watched = arguments.begin() + static_cast<std::ptrdiff_t>(start_of_watched(arguments));
  options.watched.assign(watched + (watched != arguments.end() && *watched == "--" ? 1 : 0), arguments.end());
  std::vector<std::string> words(std::make_reverse_iterator(watched), arguments.rend() - 1);
  for (std::string& word : words) {
    if (word.starts_with("--"))
      std::replace(word.begin(), std::find(word.begin(), word.end(), '='), '_', '-');
  }
  if (words.back() == "help") words.back() = "--help";
  std::string problem;
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    problem = error.what();
  }

  if (version->count() > 0) {
    const std::string_view commit = tool_commit;
    return {.text = fmt::format("{} {}{}\n", program, tool_version,
                                commit.empty() ? "" : fmt::format(" ({})", commit))};
  }
  refuse_extras(app, program);
  if (app.get_subcommands().empty()) return {.text = program_help(program)};
  const CLI::App& command = *app.get_subcommands().front();
  const CommandInfo& row = row_named(commands, command.get_name());
  if (app.count("--help") + command.count("--help") > 0)
    return {.text = command_help(program, row, flags_help(command))};
  if (!problem.empty()) throw UsageError(problem);
  refuse_extras(command, program);

  options.command = row.command;
  if (row.command == Command::watch && options.watched.empty() && !platform::is_windows)
    throw UsageError(fmt::format("watch needs a program to run, as in '{} watch -- ./viewer'", program));
  if (options.resume && !options.out) throw UsageError("--resume needs --out with the file to go on with");
  if (options.out && options.trace &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(*options.out)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(*options.trace)))
    throw UsageError("--trace and --out name the same file: give each its own");
  if (options.min_time && options.max_time && *options.min_time > *options.max_time) {
    throw UsageError(
        fmt::format("--min-time {} is above --max-time {}", *options.min_time, *options.max_time));
  }
  return options;
}

}  // namespace interopbench::harness
