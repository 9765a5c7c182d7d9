#pragma once

#include <filesystem>

#include "app/result/result_json.hpp"
#include "support/stopwatch.hpp"

namespace interopbench::harness {

/// A flag that names a file to write, and what throws UsageError for a text of another kind.
struct FileKind {
  std::string_view flag;
  void (*check_text)(std::string_view text);
};
inline constexpr FileKind result_kind{"--out", check_is_result};

/// Throws UsageError unless the file is new, empty or an earlier one of that kind, and both it and its folder
/// can be written. Changes nothing.
void check_may_write(const std::filesystem::path& path, FileKind kind = result_kind);

/// Readers see the old file or the new. Throws UsageError.
void save_file(const std::filesystem::path& path, std::string_view text);

/// Makes an empty file in the working folder, under a name that was free.
[[nodiscard]] std::filesystem::path claim_default_path();

/// Throws UsageError.
[[nodiscard]] Result load_result(const std::filesystem::path& path);

/// Keeps a file up to date with a result, which must outlive it. The file is whole at every moment.
class ResultFile {
 public:
  ResultFile(const std::filesystem::path& path, const Result& result);

  /// Throws UsageError, and leaves the last good file.
  void save();
  void note_change() { changed_ = true; }
  /// Saves a change about once a second. A failure is only reported, since the disk may have room later.
  void save_if_due();

 private:
  std::filesystem::path path_;
  const Result& result_;
  ResultFormatter formatter_;
  Stopwatch since_save_;
  double interval_ = 1;
  bool changed_ = false;
  bool warned_ = false;
};

}  // namespace interopbench::harness
