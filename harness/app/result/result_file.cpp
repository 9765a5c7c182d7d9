#include "app/result/result_file.hpp"

#include <fstream>
#include <utility>

#include "support/terminal.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_result_megabytes = 1024;

/// Renaming onto a link would replace the link, and leave its target as it was.
fs::path through_links(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  return error ? path : target;
}

std::string read_result_text(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) throw UsageError("it is a device or a pipe, not a file");
  return read_text_file(path, max_result_megabytes);
}

void check_may_replace(const fs::path& path, FileKind kind) {
  const std::string text = read_result_text(path);
  if (!trim(text).empty()) kind.check_text(text);
  // Renaming would get past a file that was made read-only to keep it.
  if (!std::ofstream(path, std::ios::app)) throw UsageError("it is read-only");
}

/// The first of "STEM.json", "STEM-2.json", ... that could be made.
fs::path claim(const fs::path& stem) {
  for (int attempt = 1;; ++attempt) {
    fs::path path = stem;
    path += attempt == 1 ? ".json" : fmt::format("-{}.json", attempt);
    if (platform::create_new_file(path)) return path;
  }
}

}  // namespace

void check_may_write(const fs::path& path, FileKind kind) {
  const std::string name = fmt::format("{} {}", kind.flag, platform::to_text(path));
  try {
    if (fs::exists(path)) check_may_replace(path, kind);
    fs::remove(claim(through_links(path)));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} will not be overwritten: {}. Choose another name", name, error.what()));
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("{} cannot be written: {}. Choose a folder that exists and is writable",
                                 name, error.code().message()));
  }
}

void save_file(const fs::path& path, std::string_view text) {
  try {
    platform::replace_file(through_links(path), text);
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot write {}: {}. The file is as it was last saved",
                                 platform::to_text(path), error.code().message()));
  }
}

fs::path claim_default_path() {
  try {
    return claim(utc_now("interopbench-{:%Y%m%d-%H%M%S}"));
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot write a result in this folder: {}. Choose a file with --out",
                                 error.code().message()));
  }
}

Result load_result(const fs::path& path) {
  try {
    return parse_result(read_result_text(path));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot resume {}: {}", platform::to_text(path), error.what()));
  }
}

ResultFile::ResultFile(const fs::path& path, const Result& result)
    : path_(through_links(path)), result_(result) {}

void ResultFile::save() {
  since_save_ = {};
  save_file(path_, formatter_.format(result_));
  changed_ = false;
  // A huge plan or a slow disk must not spend most of the run on saving.
  interval_ = std::max(1.0, 5 * since_save_.seconds());
}

void ResultFile::save_if_due() {
  if (!changed_ || since_save_.seconds() < interval_) return;
  try {
    save();
  } catch (const UsageError& error) {
    if (!std::exchange(warned_, true))
      print_message(
          fmt::format("\nwarning: {}. The run goes on, and so does trying to save it.\n", error.what()));
  }
}

}  // namespace interopbench::harness
