#pragma once

#include "app/input/command_line.hpp"
#include "app/result/result.hpp"
#include "app/workers/supervisor.hpp"

/// What `run` and `advise` have in common. Each throws UsageError.
namespace interopbench::harness {

/// The settings with those that were typed.
[[nodiscard]] Settings with_options(Settings settings, const Options& options);

/// Refuses files that could not be written, before any work.
void check_output_files(const Options& options);

/// Measures what the result's cases lack, writes the files, prints the closing text and returns the exit
/// status. After Ctrl-C it does the same, and throws Interrupted.
[[nodiscard]] int measure_and_report(const Options& options, Supervisor& supervisor, Result& result);

}  // namespace interopbench::harness
