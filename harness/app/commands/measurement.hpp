#pragma once

#include "app/input/command_line.hpp"
#include "app/result/result_file.hpp"
#include "app/workers/supervisor.hpp"

/// What `run` and `advise` have in common. Each throws UsageError.
namespace interopbench::harness {

/// The settings with those that were typed.
[[nodiscard]] Settings with_options(Settings settings, const Options& options);

/// The files that the options name, held from before any work so that a bad one is refused at once.
struct OutputFiles {
  OutputFiles(const Options& options, FileKind out_kind);

  std::optional<OutputFile> out;
  std::optional<OutputFile> trace;
};

/// Measures what the result's cases lack, writes the files, prints the closing text and returns the exit
/// status. After Ctrl-C it does the same, and throws Interrupted.
[[nodiscard]] int measure_and_report(const Options& options, OutputFiles& files, Supervisor& supervisor,
                                     Result& result);

}  // namespace interopbench::harness
