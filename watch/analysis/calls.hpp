#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "watch/tracer/event.hpp"

/// A program's calls, each with what the GPU did for it. Times are microseconds on the host's steady clock.
namespace interopbench::harness::watch {

using tracer::Api;
using tracer::Job;

struct TimeSpan {
  double begin = 0;
  double end = 0;

  [[nodiscard]] double length() const { return end - begin; }
};

/// An object that CUDA registered or imported.
struct SharedObject {
  std::uint64_t identity = 0;  ///< The same for each registration of one GL object.
  tracer::Shape shape;
  std::uint32_t gl_name = 0;
  bool is_imported = false;
  tracer::Promise promise = tracer::Promise::none;
};
using SharedObjects = std::vector<std::shared_ptr<const SharedObject>>;

/// A kernel, copy or memset as it ran.
struct CudaWork {
  TimeSpan ran;
  tracer::Worked what;

  [[nodiscard]] bool crosses_bus() const { return what.job == Job::to_host || what.job == Job::from_host; }
};

struct Call {
  tracer::Payload event;
  TimeSpan time;
  std::uint32_t thread = 0;
  double slept_us = 0;  ///< Before it.
  std::shared_ptr<const SharedObjects> inventory =
      {};                       ///< What is shared then; not all, if there are thousands.
  std::uint64_t handles = 0;    ///< The registrations and imports that are alive.
  SharedObjects surfaces = {};  ///< Those that it maps, unmaps, registers or copies to or from.
  bool writes_surface = false;
  bool touches_unmapped = false;
  std::vector<CudaWork> work = {};
  /// Graphics' timestamps: around a call that concerns OpenGL, or around the commands of a Vulkan submit.
  std::optional<double> first_stamp = {};
  std::optional<double> last_stamp = {};
  std::optional<double> stamp_before_waits = {};
  bool lacks_times = false;  ///< The GPU's times for it never came, as at a sudden end.

  template <class Event>
  [[nodiscard]] const Event* as() const {
    return std::get_if<Event>(&event);
  }
  template <class... Events>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Events>(event) || ...);
  }
  /// Zero unless it shows a frame.
  [[nodiscard]] std::uint64_t window() const {
    return is<tracer::Presented>() ? as<tracer::Presented>()->window : 0;
  }
  /// Whether all that the program had issued to graphics is then on its way to the GPU.
  [[nodiscard]] bool flushes() const {
    if (const auto* transfer = as<tracer::Transferred>())
      return transfer->is_readback && transfer->pixel_buffer == 0;
    if (const auto* wait = as<tracer::Waited>()) return wait->api == Api::gl && !wait->is_incidental;
    if (const auto* flush = as<tracer::Flushed>()) return !flush->is_semaphore_wait;
    if (const auto* acquire = as<tracer::Acquired>()) return acquire->is_map;
    if (is<tracer::Shared, tracer::Unshared>()) return first_stamp.has_value();
    return is<tracer::Submitted>() || window() != 0;
  }
};

/// Consecutive calls of one process.
using Calls = std::span<const Call>;

}  // namespace interopbench::harness::watch
