#include "result/result_file.hpp"

#include <utility>

#include "support/terminal.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {

Result load_result(const std::filesystem::path& path, std::string_view purpose) {
  try {
    return parse_result(read_own_file(path));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot {} {}: {}", purpose, platform::to_text(path), error.what()));
  }
}

void ResultFile::save() {
  since_save_ = {};
  file_.write(formatter_.format(result_));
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
