// The one file to start in the Windows zip. It runs doctor, the conformance tests and the quick suite,
// whatever fails, and packs what they left. Its arguments go to `interopbench run`.

#include <fmt/format.h>
#include <windows.h>
#include <zip.h>

#include <fstream>

#include "support/platform.hpp"
#include "support/stopwatch.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  std::string output;
  std::string ending;
};

/// With no `limit` it shows the output as it comes. A program that cannot start, as when a virus scanner
/// blocks it, is one more outcome.
Outcome run_to_end(const fs::path& program, const std::string& arguments,
                   std::optional<std::chrono::minutes> limit) try {
  platform::Child child(program, arguments);
  child.close_input();
  std::string text;
  for (const Stopwatch watch; !limit || std::chrono::duration<double>(watch.seconds()) < *limit;) {
    const platform::Child::Output output = child.read(std::chrono::seconds(1));
    text += output.out + output.err;
    if (!limit) print_result(output.out + output.err);
    if (output.ended) return {text, child.end()};
  }
  return {text, fmt::format("stopped after {} minutes", limit->count())};
} catch (const std::system_error& error) {
  return {"", fmt::format("{} cannot start, with Windows error {}", platform::to_text(program.filename()),
                          error.code().value())};
}

/// The name must be ASCII and relative, since minizip opens it in the ANSI code page.
void pack(const fs::path& folder, const std::string& name) {
  const auto require = [&name](bool holds) {
    if (!holds) throw std::runtime_error(name + " cannot be written: send the folder of that name instead");
  };
  const auto close = [](void* archive) { return zipClose(archive, nullptr); };
  std::unique_ptr<void, decltype(close)> archive(zipOpen(name.c_str(), APPEND_STATUS_CREATE));
  require(archive != nullptr);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    require(zipOpenNewFileInZip(archive.get(), entry.path().filename().string().c_str(), nullptr, nullptr, 0,
                                nullptr, 0, nullptr, Z_DEFLATED, Z_DEFAULT_COMPRESSION) == ZIP_OK &&
            zipWriteInFileInZip(archive.get(), bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK &&
            zipCloseFileInZip(archive.get()) == ZIP_OK);
  }
  require(close(archive.release()) == ZIP_OK);
}

/// Whether every step ended well.
bool measure(const std::vector<std::string>& words) {
  const fs::path home = platform::own_executable().parent_path();
  const std::string name = utc_now("interopbench-results-{:%Y%m%d-%H%M%S}");
  if (!fs::exists(home / "bin"))
    throw std::runtime_error("The folder bin is missing: unpack the whole zip, and start this file there.");
  fs::current_path(home);
  // It is removed at the end, so it must be our own.
  if (!fs::create_directory(name))
    throw std::runtime_error(name + " is there already: start this file again.");
  std::string summary;
  bool all_passed = true;
  const auto step = [&](const std::string& title, const std::string& program, const std::string& arguments,
                        std::optional<std::chrono::minutes> limit = {}) {
    print_result(fmt::format("\n== {}\n", title));
    const Outcome outcome = run_to_end(home / "bin" / (program + ".exe"), arguments, limit);
    platform::replace_file(fs::path(name) / (title + ".txt"), outcome.output);
    const bool passed = outcome.ending == "exit status 0";
    all_passed = all_passed && passed;
    summary += fmt::format("{}: {}\n", title, outcome.ending);
    print_result(passed ? "done\n" : outcome.ending + "\n");
  };

  // The tests alone have no timeouts of their own.
  step("doctor", "interopbench", "doctor");
  for (const std::string backend : {"d3d11", "gl", "vulkan"})
    step("conformance-" + backend, "interopbench_conformance_" + backend, "", std::chrono::minutes(20));
  std::string arguments = fmt::format("run --out {}/result.json", name);
  for (std::size_t i = 1; i < words.size(); ++i) arguments += fmt::format(" \"{}\"", words[i]);
  step("run", "interopbench", arguments);

  platform::replace_file(fs::path(name) / "summary.txt", summary);
  pack(name, name + ".zip");
  std::error_code still_open;
  fs::remove_all(name, still_open);
  print_result(fmt::format("\nPlease send in {}, even if something failed.\n",
                           platform::to_text(home / (name + ".zip"))));
  return all_passed;
}

}  // namespace
}  // namespace interopbench::harness

int main(int argc, char** argv) {
  using namespace interopbench::harness;
  SetConsoleOutputCP(CP_UTF8);
  int status = 2;
  try {
    status = measure(platform::arguments(argc, argv)) ? 0 : 1;
  } catch (const std::exception& error) {
    print_message(fmt::format("\n{}\n", error.what()));
  }
  // After a double click the console is this process' alone, and would close with it.
  DWORD process = 0;
  if (platform::terminal_columns() > 0 && GetConsoleProcessList(&process, 1) == 1) {
    print_message("Press Enter to close this window.\n");
    static_cast<void>(std::getchar());
  }
  return status;
}
