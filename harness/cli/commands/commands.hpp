#pragma once

#include "cli/input/command_line.hpp"
#include "workers/supervisor.hpp"

/// Each returns the exit status, and throws UsageError or Interrupted.
namespace interopbench::harness {

[[nodiscard]] int advise_command(const Options& options, const Installation& installation);
[[nodiscard]] int doctor_command(const Options& options, const Installation& installation);
[[nodiscard]] int formats_command(const Options& options, const Installation& installation);
[[nodiscard]] int list_command(const Options& options, const Installation& installation);
[[nodiscard]] int run_command(const Options& options, const Installation& installation);
[[nodiscard]] int explain_error(const Options& options, const Installation& installation);

}  // namespace interopbench::harness
