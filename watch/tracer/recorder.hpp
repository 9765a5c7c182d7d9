#pragma once

#include <atomic>
#include <cerrno>
#include <exception>

#include "watch/tracer/event.hpp"

#define INTEROPBENCH_EXPORT extern "C" __attribute__((visibility("default")))

/// The tracer runs in a stranger's process. It prints nothing, lets no exception out, and destroys nothing at
/// exit, when the program's threads may still be calling.
namespace interopbench::tracer {

[[nodiscard]] std::int64_t now();

/// False where no `watch` listens, or its recording has ended.
[[nodiscard]] bool is_recording();

void record(const Payload& payload);

inline std::atomic<bool> has_started_cuda = false;

/// The first of `count` numbers for GPU timestamps.
[[nodiscard]] std::uint64_t number_stamps(std::uint64_t count);

/// Keeps graphics' clock aligned to the host's, which drift apart by microseconds a second.
class ClockReader {
 public:
  /// Records the tightest of a few calls of `read`, which gives graphics' nanoseconds, if that is due.
  template <class Read>
  void read_if_due(Api api, Read read) {
    const std::int64_t start = now();
    if (start < due_) return;
    ClockRead best{{0, INT64_MAX}, api};
    for (int i = 0; i < 3; ++i) {
      const std::int64_t before = now();
      const std::uint64_t reading = read();
      const std::int64_t after = now();
      if (reading != 0 && after - before < best.call.end - best.call.begin)
        best = {{before, after}, api, reading};
    }
    if (best.reading != 0) record(best);
    // On a driver where this is slow, it still takes under 0.2% of the time.
    due_ = start + std::max<std::int64_t>(250'000'000, 500 * (now() - start));
  }

 private:
  std::int64_t due_ = 0;
};

/// For every entry from the program. Running out of memory costs the event, and nothing else.
template <class Body>
void unnoticed(Body body) noexcept {
  const int error = errno;
  try {
    body();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program must go on.
  }
  errno = error;
}

}  // namespace interopbench::tracer
