#pragma once

#include "cli/input/command_line.hpp"

/// The words of --help. The choices come from the catalog, so they cannot fall behind it.
namespace interopbench::harness {

/// A flag or a name, with its description in a column beside it.
[[nodiscard]] std::string help_line(std::string_view name, std::string_view description);

[[nodiscard]] std::string program_help(std::string_view program);
[[nodiscard]] std::string command_help(std::string_view program, const CommandInfo& command,
                                       std::string_view flags);

}  // namespace interopbench::harness
