#pragma once

#include "result/output_file.hpp"
#include "result/result_json.hpp"
#include "support/stopwatch.hpp"

namespace interopbench::harness {

inline constexpr FileKind result_kind{"--out", check_is_result};

/// Throws UsageError, which says that it cannot do `purpose` with the file.
[[nodiscard]] Result load_result(const std::filesystem::path& path, std::string_view purpose = "resume");

/// Keeps a file up to date with a result. Both must outlive it. The file is whole at every moment.
class ResultFile {
 public:
  ResultFile(OutputFile& file, const Result& result) : file_(file), result_(result) {}

  /// Throws UsageError, and leaves the last good file.
  void save();
  void note_change() { changed_ = true; }
  /// Saves a change about once a second. A failure is only reported, since the disk may have room later.
  void save_if_due();

 private:
  OutputFile& file_;
  const Result& result_;
  ResultFormatter formatter_;
  Stopwatch since_save_;
  double interval_ = 1;
  bool changed_ = false;
  bool warned_ = false;
};

}  // namespace interopbench::harness
