#pragma once

#include "watch/analysis/analysis.hpp"

namespace interopbench::harness::watch {

/// Sends the events of an OpenGL program on a GPU that does one thing at a time, in the order of the calls.
/// Times are microseconds.
class MadeUpProgram {
 public:
  static constexpr double switch_us = 160;
  static constexpr tracer::Shape picture{
      tracer::Object::texture2d, tracer::Number::floating, 4, 16, 1920, 1080, 1};

  explicit MadeUpProgram(Observer& observer, std::uint32_t process = 1)
      : observer_(observer), process_(process) {
    send(tracer::Started{});
    send(tracer::ClockRead{call(0), Api::gl, static_cast<std::uint64_t>(epoch + nanos(cpu_us_))});
  }

  bool loses_work = false;
  std::uint32_t correlation = 0;
  std::uint32_t stream = 7;

  void send(const tracer::Payload& payload) { observer_.add({process_, 1, payload}); }

  void share(std::uint64_t handle, std::uint32_t name, double us = 500, tracer::Shape shape = picture) {
    const std::uint64_t before = flushed_stamp();
    send(tracer::Shared{call(us), tracer::Sharing::gl_object, handle, name, shape, {before, stamp()}});
    send(tracer::Exposed{handle, array_of(handle)});
  }
  void unshare(std::uint64_t handle) {
    const std::uint64_t before = flushed_stamp();
    send(tracer::Unshared{call(100), handle, {before, stamp()}});
  }

  void acquire(const std::vector<std::uint64_t>& handles) {
    for (const std::uint64_t handle : handles) send(tracer::Listed{handle});
    const std::uint64_t before = flushed_stamp();
    send(tracer::Acquired{call(4), true, 7, {before, stamp()}});
  }
  void release(const std::vector<std::uint64_t>& handles) {
    for (const std::uint64_t handle : handles) send(tracer::Listed{handle});
    send(tracer::Released{call(4), true, {stamp(), stamp()}});
  }

  void run(double us, std::uint64_t kernel = 1) {
    send(tracer::Launched{call(3), ++correlation});
    work(us, {.name = kernel});
  }
  void copy_to_array(std::uint64_t handle, double us, std::uint64_t bytes) {
    send(tracer::Copied{call(3), ++correlation, array_of(handle), 1});
    work(us, {.job = Job::to_array, .bytes = bytes});
  }
  void copy_to_host(double us, std::uint64_t bytes) {
    ++correlation;
    work(us, {.job = Job::to_host, .is_pageable = true, .bytes = bytes});
    send(tracer::Copied{call(gpu_us_ - cpu_us_), correlation});
  }
  void wait_on_another_thread(double us) {
    observer_.add({process_, 2, tracer::Waited{{nanos(cpu_us_), nanos(cpu_us_ + us)}}});
  }
  void pause_gpu(double us) { gpu_us_ += us; }

  void draw(double us) { unflushed_.push_back({us, 0}); }
  void upload(double us, std::uint32_t width, std::uint32_t height) {
    const tracer::Span span = call(us);
    const std::uint64_t before = stamp();
    draw(us / 10);
    send(tracer::Transferred{span, false, 0, width, height, 4ULL * width * height, {before, stamp()}});
  }
  void flush() {
    const std::uint64_t before = flushed_stamp();
    send(tracer::Flushed{call(3), false, {before, stamp()}});
  }
  void present(std::uint64_t window = 1) {
    const std::uint64_t before = flushed_stamp();
    send(tracer::Presented{call(10), Api::gl, window, {before, stamp()}});
  }
  void finish() {
    const std::uint64_t before = flushed_stamp();
    send(tracer::Waited{call(gpu_us_ - cpu_us_ + 2), Api::gl, false, {before, stamp()}});
  }

  void hand_off(std::uint64_t handle, double cuda_us, double graphics_us) {
    acquire({handle});
    run(cuda_us);
    release({handle});
    draw(graphics_us);
  }

  void compute(double us) { cpu_us_ += us; }
  void sleep(double us) {
    compute(us);
    send(tracer::Slept{nanos(us)});
  }

  /// With `hz` it sleeps until each is due.
  template <class Frame>
  void frames(int count, Frame frame, double hz = 0) {
    for (int i = 0; i < count; ++i) {
      const double due_us = cpu_us_;
      frame(i);
      if (hz > 0) sleep(due_us + 1e6 / hz - cpu_us_);
    }
  }

 private:
  /// Of graphics' clock.
  static constexpr std::int64_t epoch = 1'700'000'000'000'000'000;
  static std::int64_t nanos(double us) { return static_cast<std::int64_t>(us * 1000); }
  static std::uint64_t array_of(std::uint64_t handle) { return handle << 32; }

  tracer::Span call(double us) { return {nanos(cpu_us_), nanos(cpu_us_ += us)}; }

  void start_on_gpu(bool is_cuda) {
    gpu_us_ = std::max(gpu_us_, cpu_us_) + (std::exchange(is_with_cuda_, is_cuda) == is_cuda ? 0 : switch_us);
  }

  void work(double us, tracer::Worked event) {
    start_on_gpu(true);
    event.ran = {nanos(gpu_us_), nanos(gpu_us_ += us)};
    event.correlation = correlation;
    event.stream = stream;
    if (!loses_work) send(event);
  }

  std::uint64_t stamp() {
    unflushed_.push_back({0, ++stamps_});
    return stamps_;
  }

  std::uint64_t flushed_stamp() {
    stamp();
    start_on_gpu(false);
    for (const auto& [us, number] : std::exchange(unflushed_, {})) {
      gpu_us_ += us;
      if (number != 0)
        send(tracer::Stamped{Api::gl, number, static_cast<std::uint64_t>(epoch + nanos(gpu_us_))});
    }
    return stamps_;
  }

  Observer& observer_;
  std::uint32_t process_;
  double cpu_us_ = 1e6;
  double gpu_us_ = 1e6;
  bool is_with_cuda_ = false;
  std::uint64_t stamps_ = 0;
  std::vector<std::pair<double, std::uint64_t>> unflushed_;  ///< Drawing, or a stamp's number.
};

}  // namespace interopbench::harness::watch
