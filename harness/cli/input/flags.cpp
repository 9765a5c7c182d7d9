#include "cli/input/flags.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "catalog/values.hpp"
#include "support/platform.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

void add_flag(CLI::App& app, const Flag& flag) {
  std::string names = fmt::format("--{}", flag.name);
  if (mentions(flag.name, "-")) names += ",--" + replace_all(std::string(flag.name), "-", "_");
  CLI::Option* option = flag.placeholder.empty() ? app.add_flag(names) : app.add_option(names);
  option->multi_option_policy(CLI::MultiOptionPolicy::Throw)->each([&flag](const std::string& typed) {
    // CLI11 gives a flag the next word whatever it is, so "--out --resume" would name a file "--resume".
    if (typed.starts_with("--")) throw CLI::ValidationError("it needs a value");
    try {
      flag.read(typed);
    } catch (const UsageError& error) {
      throw CLI::ValidationError(error.what());
    }
  });
  // A list takes further words, since the shell splits "a, b" in two.
  if (flag.is_list) option->expected(1, -1)->allow_extra_args()->take_all();
}

}  // namespace

bool parse_flags(const Flags& flags, std::vector<std::string> words, std::vector<std::string>* rest) {
  CLI::App app;
  app.allow_extras()->allow_windows_style_options(false)->prefix_command(rest != nullptr);
  for (const Flag& flag : flags) add_flag(app, flag);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    if (app.count("--help") > 0) return false;
    throw UsageError(error.what());
  }
  words = app.remaining();
  const bool has_mark = !words.empty() && words.front() == "--";
  if (!words.empty() && words.front().starts_with('-') && !has_mark) {
    std::vector<std::string> names;
    names.reserve(flags.size());
    for (const Flag& flag : flags) names.push_back(fmt::format("--{}", flag.name));
    throw UsageError(
        unknown_name("flag", split(words.front(), '=').front(), Names(names.begin(), names.end())));
  }
  if (has_mark) words.erase(words.begin());
  if (rest != nullptr) {
    *rest = std::move(words);
  } else if (!words.empty()) {
    throw UsageError(fmt::format("{} follows no flag. --help lists them", quote(words.front())));
  }
  return true;
}

Flag path_flag(std::string_view name, std::string help, std::optional<std::filesystem::path>& path) {
  return {name, "FILE", std::move(help), [&path](const std::string& typed) {
            if (typed.empty()) throw UsageError("the file's name is empty");
            path = platform::to_path(typed);
          }};
}

}  // namespace interopbench::harness
