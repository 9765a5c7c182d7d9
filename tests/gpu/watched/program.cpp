// interopbench_watched gl|glx|vulkan MODE FRAMES [stamps] is a program for `interopbench watch` to watch.
// MODE is `healthy`, `one-call`, `loaded`, on Vulkan `both-ways` or `unstamped`, or a finding's code.
// targets.py runs them all.

#include "program.hpp"

#include <fmt/format.h>

#include <thread>

#include "kernels.hpp"
#include "measure/statistics.hpp"

namespace interopbench::watched {

using harness::Clock;

Program::Program(std::string_view fault, std::uint32_t frame_count, bool takes_stamps)
    : mode(fault), frames(frame_count), stamps(takes_stamps) {
  INTEROPBENCH_CUDA(cudaStreamCreateWithFlags, &stream_, cudaStreamNonBlocking);
  cleanup_([this] { cudaStreamDestroy(stream_); });
  INTEROPBENCH_CUDA(cudaMalloc, &scratch_, 16 * (std::size_t{frames} + 1));
  cleanup_([this] { cudaFree(scratch_); });
  cleanup_([this] { forget_arrays(); });
  if (mode == "stall" || mode == "loaded") iterations_ = iterations_for(mode == "stall" ? 0.25 : 0.06);
}

unsigned Program::iterations_for(double ms) {
  constexpr unsigned trial = 20'000;
  double us = 0;
  for (int i = 0; i < 3; ++i) {
    const Clock::time_point start = Clock::now();
    compute(static_cast<float*>(scratch_), trial, stream_);
    INTEROPBENCH_CUDA(cudaStreamSynchronize, stream_);
    us = harness::microseconds_since(start);
  }
  return static_cast<unsigned>(trial * ms * 1000 / us);
}

void Program::take_turn(cudaArray_t array, Extent size, std::uint32_t frame) {
  cudaSurfaceObject_t& surface = surfaces_[array];
  if (surface == 0) {
    cudaResourceDesc resource{};
    resource.res.array.array = array;
    INTEROPBENCH_CUDA(cudaCreateSurfaceObject, &surface, &resource);
  }
  std::uint64_t* clock = static_cast<std::uint64_t*>(scratch_) + 2 * std::size_t{frame};
  if (stamps) store_clock(clock, stream_);
  for (int i = 0; iterations_ > 0 && i < 16; ++i)
    compute(static_cast<float*>(scratch_), iterations_, stream_);
  fill(surface, size.width, size.height, frame, stream_);
  if (stamps) store_clock(clock + 1, stream_);
}

void Program::compute_briefly() { compute(static_cast<float*>(scratch_), 100, stream_); }

void Program::forget_arrays() {
  cudaStreamSynchronize(stream_);
  for (const auto& [array, surface] : std::exchange(surfaces_, {})) cudaDestroySurfaceObject(surface);
}

void Program::run(const std::function<void(std::uint32_t)>& frame, const std::function<void()>& finish,
                  const std::function<std::vector<std::uint64_t>()>& graphics_stamps) {
  constexpr std::uint32_t warm_up = 5;
  Clock::time_point start = Clock::now();
  for (std::uint32_t number = 1; number <= frames; ++number) {
    const Clock::time_point due = Clock::now() + std::chrono::microseconds(1'000'000 / 144);
    frame(number);
    if (mode == "stall" || number == warm_up || number == frames) finish();
    if (mode == "stall") std::this_thread::sleep_until(due);
    if (number == warm_up) start = Clock::now();
  }
  fmt::print(R"({{"frames": {}, "frame_us": {})", frames,
             harness::microseconds_since(start) / (frames - warm_up));
  if (stamps) {
    std::vector<std::uint64_t> cuda(2 * (std::size_t{frames} + 1));
    INTEROPBENCH_CUDA(cudaMemcpy, cuda.data(), scratch_, 8 * cuda.size(), cudaMemcpyDeviceToHost);
    const std::vector<std::uint64_t> graphics = graphics_stamps();
    std::map<std::string_view, std::vector<double>> parts;
    const auto add = [&parts](std::string_view name, std::uint64_t from, std::uint64_t to) {
      parts[name].push_back(static_cast<double>(static_cast<std::int64_t>(to - from)) / 1000);
    };
    for (std::size_t i = 2 * std::size_t{warm_up}; i + 2 < cuda.size(); i += 2) {
      add("to_cuda_us", graphics.at(i - 1), cuda[i]);
      add("cuda_span_us", cuda[i], cuda[i + 1]);
      add("to_graphics_us", cuda[i + 1], graphics.at(i));
      add("graphics_span_us", graphics.at(i), graphics.at(i + 1));
    }
    for (const auto& [name, times] : parts) fmt::print(R"(, "{}": {})", name, harness::median(times));
  }
  fmt::print("}}\n");
}

}  // namespace interopbench::watched

int main(int argc, char** argv) try {
  using namespace interopbench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const CudaSystem cuda = query_cuda();
  if (cuda.devices.empty()) throw std::runtime_error(cuda.problem);
  watched::Program program(words.at(1), static_cast<std::uint32_t>(std::max(std::stoi(words.at(2)), 10)),
                           words.size() > 3);
  words.at(0) == "vulkan" ? watched::run_vulkan(cuda.devices[0], program)
                          : watched::run_gl(cuda.devices[0], program, words.at(0) == "glx");
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
