#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <map>
#include <optional>
#include <thread>

#include "support/descriptor_posix.hpp"
#include "support/platform.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "watch/session.hpp"
#include "watch/tracer/event_buffer.hpp"

namespace interopbench::harness::watch {
namespace {

using platform::checked;
using platform::Descriptor;
using platform::pointers_to;

constexpr const char* tracer_file = "libinteropbench_tracer.so";
constexpr std::array forwarded{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
constexpr std::chrono::milliseconds between_reads{10};

volatile std::sig_atomic_t watched_process = 0;

void forward(int number, siginfo_t* info, void* /*context*/) {
  const int error = errno;
  // What the terminal or the program itself sent to the whole group has reached it already.
  const bool hung_up_alone = number == SIGHUP && ::getsid(0) == ::getpid();
  const bool has_left_group = ::getpgid(watched_process) != ::getpgrp();
  if (watched_process > 0 && (info->si_code != SI_KERNEL || hung_up_alone || has_left_group) &&
      info->si_pid != watched_process)
    ::kill(watched_process, number);
  errno = error;
}

Descriptor own(int descriptor) {
  return Descriptor(platform::private_copy(Descriptor(checked(descriptor)).get()));
}

/// A name for an open file that other processes can use, and that leaves nothing to clean up.
std::string path_of(const Descriptor& file) { return fmt::format("/proc/{}/fd/{}", ::getpid(), file.get()); }

std::vector<std::string> traced_environment(const std::string& folder, const std::string& buffer) {
  std::map<std::string, std::string> changed{{tracer::buffer_variable, buffer},
                                             {"CUDA_INJECTION64_PATH", folder + "/" + tracer_file}};
  // After the user's own, which so keep their precedence.
  const auto append = [&changed](const std::string& name, const std::string& item) {
    const std::string before = platform::variable(name).value_or("");
    changed[name] = before.empty() ? item : before + ":" + item;
  };
  append("LD_PRELOAD", folder + "/" + tracer_file);
  append("VK_INSTANCE_LAYERS", "VK_LAYER_INTEROPBENCH_watch");
  append(platform::variable("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", folder);
  // AddressSanitizer would refuse to run with anything preloaded.
  append("ASAN_OPTIONS", "verify_asan_link_order=0");
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changed.contains(std::string(split(*entry, '=').front()))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changed) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

/// The child gets this process' signal mask and dispositions as they were before the call.
pid_t start(const std::vector<std::string>& command, char* const* environment) {
  const std::vector<char*> words = pointers_to(command);
  std::array<int, 2> ends{};
  checked(::pipe(ends.data()));
  const Descriptor reader = own(ends[0]);
  Descriptor writer = own(ends[1]);
  sigset_t all{};
  sigset_t before{};
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  // Where it is ignored, the child's status would be thrown away.
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  const pid_t process = ::fork();
  if (process == 0) {
    std::signal(SIGCHLD, on_child);
    // Whoever kills this process means the program.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    ::execvpe(words[0], words.data(), environment);
    const int error = errno;
    ::_exit(::write(writer.get(), &error, sizeof error) < 0 ? 126 : 127);
  }
  int error = process < 0 ? errno : 0;
  watched_process = process;
  struct sigaction action{};
  action.sa_sigaction = forward;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int number : forwarded) ::sigaction(number, &action, nullptr);
  // A closed or full output must not end this process before the program.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  writer = Descriptor();
  if (process < 0 || ::read(reader.get(), &error, sizeof error) > 0)
    throw std::system_error(error, std::generic_category());
  // Whoever is at the other end of these must see them close when the program closes them.
  const Descriptor nothing = own(::open("/dev/null", O_RDWR));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) ::dup2(nothing.get(), stream);
  return process;
}

}  // namespace

struct Session::State {
  struct Unmapper {
    void operator()(tracer::EventBuffer* mapped) const { ::munmap(mapped, sizeof *mapped); }
  };

  Descriptor buffer_file;
  Descriptor folder;
  std::unique_ptr<tracer::EventBuffer, Unmapper> buffer;
  pid_t process = 0;
  std::optional<int> status;

  bool has_ended(int options) {
    int found = 0;
    if (!status && ::waitpid(process, &found, options) == process) {
      status = found;
      watched_process = 0;
    }
    return status.has_value();
  }
};

Session::Session(const std::vector<std::string>& command, const std::filesystem::path& tracer_folder)
    : state_(std::make_unique<State>()) {
  state_->buffer_file = own(::memfd_create(tracer::buffer_name, 0));
  checked(::ftruncate(state_->buffer_file.get(), sizeof(tracer::EventBuffer)));
  void* memory = ::mmap(nullptr, sizeof(tracer::EventBuffer), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_POPULATE, state_->buffer_file.get(), 0);
  checked(memory == MAP_FAILED ? -1 : 0);
  state_->buffer.reset(static_cast<tracer::EventBuffer*>(memory));
  if (tracer_folder.empty()) {
    state_->process = start(command, environ);
    return;
  }
  std::string folder = tracer_folder;
  // The loaders' lists have no way to quote these.
  if (folder.find_first_of(" :$") != std::string::npos) {
    state_->folder = own(::open(folder.c_str(), O_RDONLY | O_DIRECTORY));
    folder = path_of(state_->folder);
  }
  state_->process =
      start(command, pointers_to(traced_environment(folder, path_of(state_->buffer_file))).data());
}

Session::~Session() { state_->buffer->ended = true; }

void Session::record(double seconds, const std::function<void(const tracer::Event&)>& take) {
  tracer::EventBuffer& buffer = *state_->buffer;
  Stopwatch since_progress;
  const auto drain = [&](double patience) {
    tracer::Event event;
    // Bounded, so that a flood cannot keep the end from being seen.
    for (std::uint64_t i = 0; i < tracer::EventBuffer::capacity && !buffer.is_empty(); ++i) {
      if (buffer.read(event)) {
        take(event);
        since_progress = {};
      } else if (since_progress.seconds() > patience) {
        buffer.skip();
      } else {
        return;
      }
    }
    since_progress = {};
  };
  const auto follow = [&](double limit) {
    for (const Stopwatch spent; spent.seconds() < limit && !state_->has_ended(WNOHANG); drain(2))
      std::this_thread::sleep_for(between_reads);
  };
  follow(seconds);
  buffer.ended = true;
  // The tracer now hands over the last of the GPU's times.
  follow(0.4);
  drain(-1);
}

std::uint64_t Session::lost_events() const { return state_->buffer->dropped; }

bool Session::has_ended() const { return state_->status.has_value(); }

std::string Session::ending() const {
  if (!state_->status) return "still running";
  const int status = *state_->status;
  return WIFSIGNALED(status) ? fmt::format("signal {}, {}", WTERMSIG(status), ::strsignal(WTERMSIG(status)))
                             : fmt::format("exit status {}", WEXITSTATUS(status));
}

int Session::wait() {
  checked(state_->has_ended(0) ? 0 : -1);
  const int status = state_->status.value_or(0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void Session::share_its_fate() const {
  const int status = state_->status.value_or(0);
  if (!WIFSIGNALED(status)) return;
  // A core of this process would replace the program's.
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::signal(WTERMSIG(status), SIG_DFL);
  std::raise(WTERMSIG(status));
}

std::filesystem::path find_tracer(const std::filesystem::path& bin_folder) {
  const std::filesystem::path folder = bin_folder.parent_path() / "lib" / "interopbench";
  return std::filesystem::exists(folder / tracer_file) ? folder : "";
}

}  // namespace interopbench::harness::watch
