#pragma once

#include <deque>
#include <map>
#include <optional>

#include "watch/tracer/event.hpp"

/// Times are microseconds on the host's steady clock.
namespace interopbench::harness::watch {

using tracer::Api;
using tracer::Event;
using tracer::Kind;

[[nodiscard]] inline double micros(std::int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / 1000;
}

/// When the GPU took a timestamp in graphics' queue.
struct Stamp {
  double us = 0;
  /// How far `us` may be off. Where it is infinite, only differences between stamps mean anything.
  double doubt_us = 0;
};

struct Call {
  Event event;
  std::optional<Stamp> stamp;
  std::optional<Stamp> end_stamp;  ///< Of a Vulkan submit.
};

/// A kernel, copy or memset as it ran.
struct Activity {
  double begin = 0;
  double end = 0;
  std::uint64_t key = 0;
  std::uint64_t bytes = 0;
  std::uint32_t stream = 0;
  tracer::Copy copy = tracer::Copy::none;
};

class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on(const Call& call) = 0;
  virtual void on(const Activity& work) = 0;
};

/// The GPU's times arrive long after the calls. This holds one process' calls back, within limits, and passes
/// them on with their stamps and with the work between them, in the order that the program issued it all.
class Sequencer {
 public:
  explicit Sequencer(Listener& listener) : listener_(listener) {}

  void add(const Event& event);
  void finish();

 private:
  struct Pending {
    Event event;
    std::int64_t order;  ///< Its correlation number, or that of the last call that had one.
  };
  struct Alignment {
    std::int64_t offset;
    double doubt_us;
  };

  [[nodiscard]] std::int64_t unwrapped(std::uint32_t correlation) const;
  [[nodiscard]] bool oldest_is_due() const;
  [[nodiscard]] std::optional<Stamp> take_stamp(std::uint64_t number);
  void pass_on_call();
  void pass_on_work();

  Listener& listener_;
  std::deque<Pending> calls_;
  std::multimap<std::int64_t, Activity> work_;
  std::map<std::uint64_t, Stamp> stamps_;
  std::map<Api, Alignment> alignments_;
  std::int64_t newest_call_ = 0;
  std::int64_t newest_work_ = 0;
  std::int64_t passed_on_ = 0;
};

}  // namespace interopbench::harness::watch
