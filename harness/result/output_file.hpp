#pragma once

#include <filesystem>
#include <optional>

#include "support/platform.hpp"

namespace interopbench::harness {

/// A flag that names a file to write, and what throws UsageError for a text of another kind.
struct FileKind {
  std::string_view flag;
  void (*check_text)(std::string_view text);
};

/// A file that this process alone writes while the object lives. What it held before is never lost.
class OutputFile {
 public:
  enum class Earlier : std::uint8_t {
    kept_beside,  ///< As NAME.old-1, NAME.old-2 and so on.
    continued,    ///< What is written holds all of it.
  };

  /// Throws UsageError unless the file is new, empty or an earlier one of that kind, no other process is
  /// writing it, and both it and its folder can be written. It leaves the file as it is.
  OutputFile(const std::filesystem::path& path, FileKind kind, Earlier earlier = Earlier::kept_beside);

  /// As the user gave it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Readers see the old content or the new. Whatever else is found under the name, even a file that came
  /// since the last call, is kept beside it. Throws UsageError.
  void write(std::string_view text);

  /// Such as "The result is in a.json, and the earlier one in a.json.old-1".
  [[nodiscard]] std::string whereabouts(std::string_view noun) const;

 private:
  /// A file's size and time of change.
  using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

  [[nodiscard]] Stamp stamp() const;

  std::string name_;
  std::filesystem::path path_;
  std::optional<platform::NameLock> lock_;
  Stamp own_;  ///< Of the content that may be replaced without a copy.
  std::filesystem::path kept_;
};

/// Makes an empty file PREFIX-DATE-TIME.json in the working folder, under a name that was free.
[[nodiscard]] std::filesystem::path claim_default_path(std::string_view prefix);

/// The text of a file that this program wrote. Throws UsageError, and leaves naming the file to the caller.
[[nodiscard]] std::string read_own_file(const std::filesystem::path& path);

}  // namespace interopbench::harness
