#pragma once

#include "cli/input/command_line.hpp"
#include "cli/input/flags.hpp"

/// The words of --help. The choices come from the catalog, so they cannot fall behind it.
namespace interopbench::harness {

[[nodiscard]] std::string program_help(std::string_view program);
[[nodiscard]] std::string command_help(std::string_view program, const CommandInfo& command,
                                       const Flags& flags);

}  // namespace interopbench::harness
