#pragma once

#include "watch/analysis/analysis.hpp"

namespace interopbench::harness::watch {

/// The events of an imaginary program on an imaginary GPU, which runs one side at a time and takes
/// `to_cuda_us` and `to_graphics_us` to change sides. The GPU's times arrive late, as real ones do.
class MadeUpProgram {
 public:
  static constexpr double to_cuda_us = 170;
  static constexpr double to_graphics_us = 150;

  Api api = Api::gl;
  std::uint32_t process = 1;
  std::uint32_t correlation = 0;
  double tie_error_us = 0;
  std::optional<double> tie_doubt_us = 2;  ///< Empty where graphics' clock cannot be read.
  bool loses_work = false;

  explicit MadeUpProgram(Observer& observer, std::uint32_t number = 1)
      : process(number), observer_(observer) {
    send({Kind::started});
  }

  void share(std::uint64_t handle, std::uint64_t name, double us = 500) {
    call({.kind = Kind::registered,
          .key = handle,
          .stamp = name,
          .shape = {tracer::Object::texture2d, tracer::Number::floating, 4, 16, 1920, 1080, 1}},
         us);
  }
  void unshare(std::uint64_t handle) { call({.kind = Kind::unregistered, .key = handle}, 100); }

  void acquire(std::uint64_t handle, std::uint32_t count = 1) {
    call({.kind = Kind::acquired,
          .count = count,
          .key = handle,
          .context = api == Api::gl ? 7U : 0U,
          .stamp = api == Api::gl ? stamp() : 0},
         4);
    gpu_us_ += to_cuda_us;
    has_launched_ = false;
  }

  void run(double us, std::uint64_t kernel = 1, tracer::Copy copy = tracer::Copy::none,
           std::uint64_t bytes = 0) {
    if (!std::exchange(has_launched_, true)) {
      call({.kind = Kind::launched}, 0);
    } else {
      ++correlation;
    }
    gpu_us_ = std::max(gpu_us_, cpu_us_ += 1);
    work(gpu_us_, gpu_us_ + us, {.copy = copy, .count = 1, .key = kernel, .shape = {.bytes = bytes}});
    gpu_us_ += us;
  }
  /// A kernel on a stream that the hand-offs do not order.
  void run_beside(double from_now_us, double us) {
    ++correlation;
    work(gpu_us_ + from_now_us, gpu_us_ + from_now_us + us, {.count = 2, .key = 99});
  }
  void pause_gpu(double us) { gpu_us_ += us; }

  void release(std::uint64_t handle) {
    gpu_us_ = std::max(gpu_us_, cpu_us_) + to_graphics_us;
    call({.kind = Kind::released,
          .count = 1,
          .key = handle,
          .context = api == Api::gl ? 7U : 0U,
          .stamp = api == Api::gl ? stamp() : 0},
         4);
    has_launched_ = false;
  }

  /// A Vulkan batch that waits for nothing, and so runs at once.
  void upload(double us) {
    const double busy_until_us = std::exchange(gpu_us_, cpu_us_);
    draw(us, 0);
    gpu_us_ = busy_until_us;
  }

  void draw(double us, std::uint32_t waits = 1) {
    if (api == Api::vulkan)
      send({.kind = Kind::submitted,
            .api = api,
            .count = waits,
            .begin = nanos(cpu_us_),
            .end = nanos(cpu_us_),
            .stamp = stamp()});
    gpu_us_ += us;
    if (api == Api::vulkan) stamp();
  }

  /// A whole hand-off, and the drawing after it.
  void hand_off(std::uint64_t handle, double cuda_us, double graphics_us) {
    acquire(handle);
    run(cuda_us);
    release(handle);
    draw(graphics_us);
  }

  void present() {
    send({.kind = Kind::presented,
          .api = api,
          .begin = nanos(cpu_us_),
          .end = nanos(cpu_us_),
          .stamp = api == Api::gl ? stamp() : 0});
  }
  void wait_for_gpu() { cpu_us_ = std::max(cpu_us_, gpu_us_); }
  void sleep(double us) { cpu_us_ += us; }
  void send(Event event) {
    event.process = process;
    observer_.add(event);
  }

  /// With `hz` they are paced, and otherwise the CPU stays a frame ahead of the GPU.
  template <class Frame>
  void frames(int count, Frame frame, double hz = 0) {
    for (int i = 0; i < count; ++i) {
      const double due_us = cpu_us_;
      const double last_end_us = gpu_us_;
      frame(i);
      cpu_us_ = std::max(cpu_us_, hz > 0 ? due_us + 1e6 / hz : last_end_us);
      if (i % 10 == 9) deliver();
    }
    deliver();
  }

 private:
  static constexpr std::int64_t graphics_epoch = 1'700'000'000'000'000'000;
  static std::int64_t nanos(double us) { return static_cast<std::int64_t>(us * 1000); }

  void call(Event event, double us) {
    event.api = api;
    event.correlation = ++correlation;
    event.begin = nanos(cpu_us_);
    event.end = nanos(cpu_us_ += us);
    send(event);
  }
  void work(double begin_us, double end_us, Event event) {
    event.kind = Kind::work;
    event.correlation = correlation;
    event.begin = nanos(begin_us);
    event.end = nanos(end_us);
    if (!loses_work) late_.push_back(event);
  }
  std::uint64_t stamp() {
    gpu_us_ = std::max(gpu_us_, cpu_us_);
    late_.push_back(
        {.kind = Kind::stamp, .api = api, .begin = graphics_epoch + nanos(gpu_us_), .key = ++stamps_});
    return stamps_;
  }
  void deliver() {
    if (tie_doubt_us) {
      send({.kind = Kind::clock,
            .api = api,
            .begin = nanos(cpu_us_ - *tie_doubt_us),
            .end = nanos(cpu_us_ + *tie_doubt_us),
            .key = static_cast<std::uint64_t>(graphics_epoch + nanos(cpu_us_ + tie_error_us))});
    }
    for (const Event& event : std::exchange(late_, {})) send(event);
  }

  Observer& observer_;
  double cpu_us_ = 1e6;
  double gpu_us_ = 1e6;
  std::uint64_t stamps_ = 0;
  bool has_launched_ = true;
  std::vector<Event> late_;
};

}  // namespace interopbench::harness::watch
