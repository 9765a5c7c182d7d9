#include "watch/tracer/recorder.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "watch/tracer/event_buffer.hpp"

namespace interopbench::tracer {
namespace {

std::atomic<std::uint32_t> own_process;

EventBuffer* attach() {
  const char* path = std::getenv(buffer_variable);
  std::array<char, 128> target{};
  // The path has the number of `watch`, which another process may have by now.
  if (path == nullptr || ::readlink(path, target.data(), target.size() - 1) < 0 ||
      std::string_view(target.data()).find(buffer_name) == std::string_view::npos)
    return nullptr;
  const int file = ::open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  // Populated now, so that no frame pays for a page fault.
  void* memory =
      ::mmap(nullptr, sizeof(EventBuffer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);
  ::close(file);
  const auto note_process = [] { own_process = static_cast<std::uint32_t>(::getpid()); };
  note_process();
  ::pthread_atfork(nullptr, nullptr, note_process);
  return memory == MAP_FAILED ? nullptr : static_cast<EventBuffer*>(memory);
}

EventBuffer* buffer() {
  static EventBuffer* const attached = attach();
  return attached;
}

}  // namespace

std::int64_t now() {
  timespec time{};
  ::clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

bool is_recording() { return buffer() != nullptr && !buffer()->ended; }

void record(const Payload& payload) {
  static std::atomic<std::uint32_t> threads;
  thread_local const std::uint32_t own_thread = ++threads;
  if (EventBuffer* events = buffer()) events->write({own_process, own_thread, payload});
}

std::uint64_t number_stamps(std::uint64_t count) {
  static std::atomic<std::uint64_t> next = 1;
  return next.fetch_add(count);
}

}  // namespace interopbench::tracer
