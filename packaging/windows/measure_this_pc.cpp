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

Outcome run_to_end(const fs::path& program, const std::string& arguments) {
  constexpr double most_seconds = 20 * 60;
  if (!fs::exists(program))
    throw std::runtime_error(platform::to_text(program) +
                             " is missing: unpack the whole zip, and start this file there");
  platform::Child child(program, arguments);
  child.close_input();
  Outcome outcome;
  for (const Stopwatch watch; watch.seconds() < most_seconds;) {
    const platform::Child::Output output = child.read(std::chrono::seconds(1));
    outcome.output += output.out + output.err;
    if (output.ended) return {outcome.output, child.end()};
  }
  return {outcome.output, "stopped after 20 minutes"};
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
  fs::current_path(home);
  fs::create_directory(name);
  std::string summary;
  bool all_passed = true;
  const auto step = [&](const std::string& title, const std::string& program, const std::string& arguments) {
    print_result(title + " ... ");
    const Outcome outcome = run_to_end(home / "bin" / (program + ".exe"), arguments);
    platform::replace_file(fs::path(name) / (title + ".txt"), outcome.output);
    const bool passed = outcome.ending == "exit status 0";
    all_passed = all_passed && passed;
    summary += fmt::format("{}: {}\n", title, outcome.ending);
    print_result(passed ? "done\n" : outcome.ending + "\n");
    return outcome.output;
  };

  print_result(step("doctor", "interopbench", "doctor") + "\n");
  for (const std::string backend : {"d3d11", "gl", "vulkan"})
    step("conformance-" + backend, "interopbench_conformance_" + backend, "");
  std::string arguments = fmt::format("run --out {}/result.json", name);
  for (std::size_t i = 1; i < words.size(); ++i) arguments += fmt::format(" \"{}\"", words[i]);
  print_result(step("run", "interopbench", arguments));

  platform::replace_file(fs::path(name) / "summary.txt", summary);
  pack(name, name + ".zip");
  fs::remove_all(name);
  print_result(fmt::format("\nPlease send in {}, even if something failed.\n",
                           platform::to_text(home / (name + ".zip"))));
  return all_passed;
}

}  // namespace
}  // namespace interopbench::harness

int main(int argc, char** argv) {
  using namespace interopbench::harness;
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
