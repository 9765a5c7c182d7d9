#include "result/output_file.hpp"

#include <fstream>

#include "support/text.hpp"
#include "support/text_file.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

namespace fs = std::filesystem;

/// Renaming onto a link would replace the link, and leave its target as it was.
fs::path through_links(fs::path path) {
  constexpr int max_links = 40;
  std::error_code error;
  // weakly_canonical does not follow a link whose target is yet to be made.
  for (int links = 0; links < max_links && fs::is_symlink(path, error) && !fs::exists(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  const fs::path target = fs::weakly_canonical(path, error);
  return error ? path : target;
}

fs::path with_ending(fs::path path, const std::string& ending) { return path += ending; }

void check_may_replace(const fs::path& path, FileKind kind) {
  if (!fs::exists(path)) return;
  const std::string text = read_own_file(path);
  if (!trim(text).empty()) kind.check_text(text);
  // Renaming would get past a file that was made read-only to keep it.
  if (!std::ofstream(path, std::ios::app)) throw UsageError("it is read-only");
}

/// A copy, so that the name never stands empty.
fs::path keep_beside(const fs::path& path) {
  for (int number = 1;; ++number) {
    fs::path kept = with_ending(path, fmt::format(".old-{}", number));
    if (!platform::create_new_file(kept)) continue;
    // MinGW's copy_file overwrites nothing, and the name that was just claimed exists.
    std::ofstream copy(kept, std::ios::binary);
    copy << std::ifstream(path, std::ios::binary).rdbuf();
    copy.close();
    std::error_code error(copy && fs::file_size(kept) == fs::file_size(path) ? 0 : std::max(errno, 1),
                          std::generic_category());
    if (!error) fs::permissions(kept, fs::status(path).permissions(), error);
    if (!error) return kept;
    fs::remove(kept);
    throw std::system_error(error);
  }
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, FileKind kind, Earlier earlier)
    : name_(platform::to_text(path)), path_(through_links(fs::absolute(path))) {
  try {
    if (!lock_.emplace(path_).is_held()) throw UsageError("another interopbench is writing it now");
    check_may_replace(path_, kind);
    if (const fs::path trial = platform::draft_beside(path_); platform::create_new_file(trial))
      fs::remove(trial);
    if (earlier == Earlier::continued) own_ = stamp();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} {} will not be overwritten: {}. Choose another name", kind.flag, name_,
                                 error.what()));
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("{} {} cannot be written: {}. Choose a folder that exists and is writable",
                                 kind.flag, name_, error.code().message()));
  }
}

OutputFile::Stamp OutputFile::stamp() const {
  return fs::exists(path_) ? Stamp{fs::file_size(path_), fs::last_write_time(path_)} : Stamp{};
}

void OutputFile::write(std::string_view text) {
  try {
    if (const Stamp found = stamp(); found.first > 0 && found != own_) {
      kept_ = keep_beside(path_);
      own_ = found;
    }
    platform::replace_file(path_, text);
    own_ = stamp();
  } catch (const std::system_error& error) {
    throw UsageError(
        fmt::format("cannot write {}: {}. The file is as it was last saved", name_, error.code().message()));
  }
}

std::string OutputFile::whereabouts(std::string_view noun) const {
  return fmt::format(
      "The {} is in {}{}", noun, name_,
      kept_.empty() ? "" : ", and the earlier one beside it in " + platform::to_text(kept_.filename()));
}

fs::path claim_default_path(std::string_view prefix) {
  const std::string stem = fmt::format("{}-{}", prefix, utc_now("{:%Y%m%d-%H%M%S}"));
  try {
    for (int attempt = 1;; ++attempt) {
      fs::path path = attempt == 1 ? stem + ".json" : fmt::format("{}-{}.json", stem, attempt);
      if (platform::create_new_file(path)) return path;
    }
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot write a result in this folder: {}. Choose a file with --out",
                                 error.code().message()));
  }
}

std::string read_own_file(const fs::path& path) {
  constexpr std::size_t max_megabytes = 1024;
  std::error_code ignored;
  if (fs::is_other(path, ignored)) throw UsageError("it is a device or a pipe, not a file");
  return read_text_file(path, max_megabytes);
}

}  // namespace interopbench::harness
