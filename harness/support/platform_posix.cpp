#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "support/descriptor_posix.hpp"
#include "support/platform.hpp"

namespace interopbench::harness::platform {
namespace {

volatile std::sig_atomic_t caught_signal = 0;
std::atomic<unsigned> times_continued = 0;

struct Channel {
  Descriptor ours;
  Descriptor theirs;
};

Channel own_ends(const std::array<int, 2>& ends) {
  const Descriptor first(ends[0]);
  const Descriptor second(ends[1]);
  return {Descriptor(private_copy(first.get())), Descriptor(private_copy(second.get()))};
}

/// A socket, since writing to a dead child's pipe would raise SIGPIPE.
Channel channel_to_child() {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()));
  return own_ends(ends);
}

Channel channel_from_child() {
  std::array<int, 2> ends{};
  checked(::pipe(ends.data()));
  return own_ends(ends);
}

/// Closes `source` at its end.
std::string read_ready(const pollfd& polled, Descriptor& source) {
  if (polled.revents == 0) return {};
  std::string text(std::size_t{1} << 16, '\0');
  const ssize_t count = ::read(source.get(), text.data(), text.size());
  if (count == 0 || (count < 0 && errno != EINTR)) source = Descriptor();
  text.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
  return text;
}

/// Leaves the zombie, whose number then cannot pass to another process.
bool has_exited(pid_t process) {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(process), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

/// What follows `key` and its separator on the first line that starts with it.
std::string field_of(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t first = line.find_first_not_of(" \t:=\"", key.size());
    if (first != std::string::npos) return line.substr(first, line.find_last_not_of('"') + 1 - first);
  }
  return {};
}

/// The files cpu.stat of this process's control group and of those above it, any of which can have a quota.
std::vector<std::filesystem::path> cgroup_statistics() {
  std::vector<std::filesystem::path> files;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    // Version 2 names no controller, and version 1 has a tree for each.
    if (!controllers.empty() && controllers != "cpu" && !controllers.starts_with("cpu,")) continue;
    std::filesystem::path folder = controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    files.push_back(folder / "cpu.stat");
    for (const std::filesystem::path& name : std::filesystem::path(group).relative_path())
      files.push_back((folder /= name) / "cpu.stat");
  }
  return files;
}

}  // namespace

struct Child::State {
  pid_t process = 0;
  Descriptor in;
  Descriptor out;
  Descriptor err;
  std::string ending;
};

Child::Child(const std::filesystem::path& program, const std::string& argument)
    : state_(std::make_unique<State>()) {
  checked(::access(program.c_str(), X_OK));
  Channel in = channel_to_child();
  Channel out = channel_from_child();
  Channel err = channel_from_child();
  std::string name = program.filename().string();
  std::string flag = argument;
  const std::array<char*, 3> words{name.data(), flag.data(), nullptr};
  const pid_t parent = ::getpid();
  state_->process = checked(::fork());
  if (state_->process == 0) {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The parent may have died before the line above took effect.
    if (::getppid() == parent && ::dup2(in.theirs.get(), STDIN_FILENO) >= 0 &&
        ::dup2(out.theirs.get(), STDOUT_FILENO) >= 0 && ::dup2(err.theirs.get(), STDERR_FILENO) >= 0) {
      ::execv(program.c_str(), words.data());
    }
    ::_exit(127);
  }
  state_->in = std::move(in.ours);
  state_->out = std::move(out.ours);
  state_->err = std::move(err.ours);
}

Child::~Child() { end(); }

void Child::write(std::string_view text) { ::send(state_->in.get(), text.data(), text.size(), MSG_NOSIGNAL); }

Child::Output Child::read(std::chrono::milliseconds patience) {
  // Asked first, so that its last words are read. Its own children may be holding the pipes open.
  const bool exited = has_exited(state_->process);
  const bool closed = state_->out.get() < 0 && state_->err.get() < 0;
  const int wait = exited ? 0 : (closed ? 1 : static_cast<int>(patience.count()));
  std::array<pollfd, 2> polled{{{state_->out.get(), POLLIN, 0}, {state_->err.get(), POLLIN, 0}}};
  if (::poll(polled.data(), polled.size(), wait) <= 0) return {{}, {}, exited};
  return {read_ready(polled[0], state_->out), read_ready(polled[1], state_->err), false};
}

void Child::close_input() { state_->in = Descriptor(); }

std::string Child::end() {
  if (!state_->ending.empty()) return state_->ending;
  ::kill(state_->process, SIGKILL);
  ::kill(-state_->process, SIGKILL);
  // A process inside a hung kernel driver cannot die, and must not take the run with it.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!has_exited(state_->process) && std::chrono::steady_clock::now() < deadline) ::usleep(1000);
  int status = 0;
  if (::waitpid(state_->process, &status, WNOHANG) <= 0) {
    state_->ending = "no exit status";
  } else if (WIFSIGNALED(status)) {
    state_->ending = "signal " + std::to_string(WTERMSIG(status)) + ", " + ::strsignal(WTERMSIG(status));
  } else {
    state_->ending = "exit status " + std::to_string(WEXITSTATUS(status));
  }
  return state_->ending;
}

File take_standard_output() {
  File file(::fdopen(private_copy(STDOUT_FILENO), "w"));
  checked(file ? ::dup2(STDERR_FILENO, STDOUT_FILENO) : -1);
  return file;
}

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int number) { caught_signal = number; };
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // Past a file size limit a write should fail, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

int stop_signal() { return caught_signal; }

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = draft_beside(path);
  const Descriptor file(checked(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)));
  try {
    struct stat old{};
    if (::stat(path.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode & 0777);
    while (!content.empty()) {
      content.remove_prefix(
          static_cast<std::size_t>(checked(::write(file.get(), content.data(), content.size()))));
    }
    checked(::fsync(file.get()));
    checked(::rename(draft.c_str(), path.c_str()));
  } catch (const std::system_error&) {
    ::unlink(draft.c_str());
    throw;
  }
}

bool create_new_file(const std::filesystem::path& path) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file.get() < 0 && errno == EEXIST) return false;
  checked(file.get());
  return true;
}

struct NameLock::State {
  Descriptor folder;
};

// A name stands for one byte of its folder. A folder takes only read locks, so each claimant takes one, and
// then asks whether anyone else has one too.
NameLock::NameLock(const std::filesystem::path& path) {
  Descriptor folder(::open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct flock byte{};
  byte.l_type = F_RDLCK;
  byte.l_start = static_cast<off_t>(std::hash<std::string>()(path.filename()) >> 2);
  byte.l_len = 1;
  // Where the file system has no locks, results can still be written.
  if (::fcntl(folder.get(), F_OFD_SETLK, &byte) == 0) {
    byte.l_type = F_WRLCK;
    if (::fcntl(folder.get(), F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK) return;
  }
  state_ = std::make_unique<State>(State{std::move(folder)});
}

NameLock::~NameLock() = default;

CpuTimes read_cpu_times() {
  CpuTimes times;
  cpu_set_t allowed{};
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return times;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    std::istringstream fields(line.substr(3));
    unsigned core = 0;
    double user = 0;
    double nice = 0;
    double system = 0;
    if (line[3] == ' ' || !(fields >> core >> user >> nice >> system) || !CPU_ISSET(core, &allowed)) continue;
    times.all_processes += (user + nice + system) / static_cast<double>(::sysconf(_SC_CLK_TCK));
    ++times.cores;
  }
  times.own_process = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  return times;
}

std::uint64_t count_throttlings() {
  static const std::vector<std::filesystem::path> statistics = [] {
    struct sigaction action{};
    action.sa_handler = [](int) { ++times_continued; };
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGCONT, &action, nullptr);
    return cgroup_statistics();
  }();
  std::uint64_t count = times_continued;
  for (const std::filesystem::path& file : statistics)
    count += std::strtoull(field_of(file.c_str(), "nr_throttled").c_str(), nullptr, 10);
  return count;
}

std::uint64_t count_handles() {
  return static_cast<std::uint64_t>(std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
}

std::vector<std::string> arguments(int argc, char** argv) { return {argv, argv + argc}; }

std::optional<std::string> variable(const std::string& name) {
  if (const char* value = std::getenv(name.c_str())) return value;
  return {};
}

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

void become(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
  ::execv(program.c_str(), pointers_to(arguments).data());
  throw std::system_error(errno, std::generic_category());
}

std::size_t terminal_columns() {
  if (::isatty(STDERR_FILENO) == 0 || variable("TERM") == "dumb") return 0;
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

Host describe_host() {
  utsname system{};
  ::uname(&system);
  const std::string release = system.release;
  const std::string kernel = std::string(system.sysname) + " " + release + " " + system.machine;
  const std::string distribution = field_of("/etc/os-release", "PRETTY_NAME");
  const std::string cpu = field_of("/proc/cpuinfo", "model name");
  Host host;
  host.os = distribution.empty() ? kernel : distribution + ", " + kernel;
  host.cpu = cpu.empty() ? system.machine : cpu;
  host.wsl = release.find("icrosoft") != std::string::npos;
  host.container = ::access("/.dockerenv", F_OK) == 0 || ::access("/run/.containerenv", F_OK) == 0 ||
                   variable("container") || variable("KUBERNETES_SERVICE_HOST");
  host.remote = variable("SSH_CONNECTION").has_value();
  return host;
}

std::optional<bool> has_hardware_scheduling(const std::array<std::uint8_t, 8>& /*luid*/) { return {}; }

void LibraryCloser::operator()(void* library) const { ::dlclose(library); }

Library load_system_library(const char* name) {
  // A driver's library may leave threads behind, so its code stays mapped.
  return Library(::dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE));
}

Symbol find_symbol(const Library& library, const char* name) {
  return reinterpret_cast<Symbol>(::dlsym(library.get(), name));
}

}  // namespace interopbench::harness::platform
