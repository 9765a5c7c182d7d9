#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

/// All that differs between POSIX and Windows. Text is UTF-8, and failures are std::system_error.
namespace interopbench::harness::platform {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

/// A process with its three standard streams piped to this one. It never outlives this object, nor this
/// process however that ends, and Ctrl-C does not reach it.
class Child {
 public:
  struct Output {
    std::string out;
    std::string err;
    bool ended = false;  ///< Nothing more will come.
  };

  Child(const std::filesystem::path& program, const std::string& argument);
  ~Child();

  /// A child that has died shows in read(), not here. Keep the text below a pipe's capacity.
  void write(std::string_view text);
  /// Returns as soon as there is output, and otherwise within about `patience`.
  [[nodiscard]] Output read(std::chrono::milliseconds patience);
  void close_input();
  /// Kills the child if it still runs, and says how it ended, such as "exit status 3".
  std::string end();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// The only stream that still leads to standard output: what others print there goes to standard error.
[[nodiscard]] File take_standard_output();

/// From now on Ctrl-C and requests to terminate only set stop_signal().
void catch_stop_signals();
/// The signal's number, or zero.
[[nodiscard]] int stop_signal();

/// Readers see the old content or the new, even if the disk fills or the process is killed.
void replace_file(const std::filesystem::path& path, std::string_view content);
/// Makes an empty file; false if the name is taken.
[[nodiscard]] bool create_new_file(const std::filesystem::path& path);

/// A name beside `path` for a file that is being written. It is random, so that it is nobody else's.
[[nodiscard]] inline std::filesystem::path draft_beside(std::filesystem::path path) {
  return path.concat(".").concat(std::to_string(std::random_device()())).concat(".tmp");
}

/// A claim on a file's name, which one process at a time can hold. It makes no file, so there is none to
/// mistake for a user's, and none that a killed process leaves behind.
class NameLock {
 public:
  /// `path` is absolute, with no symbolic link in it.
  explicit NameLock(const std::filesystem::path& path);
  ~NameLock();

  [[nodiscard]] bool is_held() const { return state_ != nullptr; }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Seconds of work since some moment, on the cores that this process may use.
struct CpuTimes {
  double all_processes = 0;
  double own_process = 0;
  unsigned cores = 0;  ///< Zero where the system does not say.
};
[[nodiscard]] CpuTimes read_cpu_times();

/// It grows whenever this process is kept from running: by a container's CPU quota, or by a stop signal since
/// the first call.
[[nodiscard]] std::uint64_t count_throttlings();
/// The file descriptors or handles that this process has open.
[[nodiscard]] std::uint64_t count_handles();

[[nodiscard]] std::vector<std::string> arguments(int argc, char** argv);
[[nodiscard]] std::optional<std::string> variable(const std::string& name);
[[nodiscard]] std::filesystem::path own_executable();
/// Replaces this process' program, so that a debugger stays attached. On Windows it always fails.
[[noreturn]] void become(const std::filesystem::path& program, const std::vector<std::string>& arguments);
/// The width of the terminal on standard error; zero if it is no terminal.
[[nodiscard]] std::size_t terminal_columns();

struct Host {
  std::string os;
  std::string cpu;
  bool windows = is_windows;
  bool wine = false;
  bool wsl = false;
  bool container = false;
  bool remote = false;  ///< An SSH or Remote Desktop session.
};
[[nodiscard]] Host describe_host();

/// Whether Windows leaves the scheduling of that adapter's work to the GPU. Empty elsewhere, and where it
/// does not say.
[[nodiscard]] std::optional<bool> has_hardware_scheduling(const std::array<std::uint8_t, 8>& luid);

struct LibraryCloser {
  void operator()(void* library) const;
};
using Library = std::unique_ptr<void, LibraryCloser>;
using Symbol = void (*)();

/// Null where the system has no such library.
[[nodiscard]] Library load_system_library(const char* name);
[[nodiscard]] Symbol find_symbol(const Library& library, const char* name);

[[nodiscard]] inline std::filesystem::path to_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

[[nodiscard]] inline std::string to_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace interopbench::harness::platform
