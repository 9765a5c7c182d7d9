#pragma once

#include "cli/input/command_line.hpp"
#include "result/result_file.hpp"
#include "workers/supervisor.hpp"

/// What `run` and `advise` have in common. Each throws UsageError.
namespace interopbench::harness {

/// The settings with those that were typed.
[[nodiscard]] Settings with_options(Settings settings, const Options& options);

/// The files that the options name, held from before any work so that a bad one is refused at once.
struct OutputFiles {
  OutputFiles(const Options& options, FileKind out_kind);

  /// `out`, which gets a new name with that start where none was given.
  [[nodiscard]] OutputFile& result(std::string_view prefix) {
    return out ? *out : out.emplace(claim_default_path(prefix), kind);
  }

  FileKind kind;
  std::optional<OutputFile> out;
  std::optional<OutputFile> trace;
};

/// Writes files that say why nothing was measured, so that no script takes an earlier run's for this one's.
void record_failed_start(const Options& options, OutputFiles& files, const Supervisor& supervisor,
                         const Settings& settings, const std::string& cause);

/// Supervisor::find_gpu, which records a failure.
void find_gpu(const Options& options, OutputFiles& files, Supervisor& supervisor, const Settings& settings,
              const Names& used_routes);

[[nodiscard]] int advice_status(const Result& result);

/// Measures what the result's cases lack, writes the files, prints the closing text and returns the exit
/// status. After Ctrl-C it does the same, and throws Interrupted.
[[nodiscard]] int measure_and_report(const Options& options, OutputFiles& files, Supervisor& supervisor,
                                     Result& result);

}  // namespace interopbench::harness
