#pragma once

// The 1080p produce frame written straight on the APIs. It shares the harness's kernel and shader, so that
// the work is the same, and its way of making a context. No library or harness code runs in a frame.

#include <cuda_runtime_api.h>

#include <functional>
#include <vector>

#include "graphics/pass_constants.hpp"
#include "interopbench/cuda_device.hpp"
#include "interopbench/route/cuda_check.hpp"
#include "kernels/check.hpp"

namespace interopbench::raw {

inline constexpr SurfaceDesc frame_desc{Resource::texture2d, Format::rgba8, {1920, 1080}};
inline constexpr std::uint32_t frames_per_sample = 30;
inline constexpr std::uint32_t samples_per_round = 12;

/// Runs the functions that it was given, last first, when its scope ends.
class Cleanup {
 public:
  Cleanup() = default;
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup() {
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) (*step)();
  }
  void operator()(std::function<void()> step) { steps_.push_back(std::move(step)); }

 private:
  std::vector<std::function<void()>> steps_;
};

/// A stream, and the kernel that fills one array.
class Filler {
 public:
  Filler();
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  void launch(cudaArray_t array, std::uint32_t seed);

 private:
  cudaStream_t stream_ = nullptr;
  cudaKernel_t kernel_ = nullptr;
  cudaArray_t array_ = nullptr;
  cudaSurfaceObject_t surface_ = 0;
  Cleanup cleanup_;
};

/// Times `frame(seed, is_last)`, whose last call in a sample waits for the GPU. The first sample is dropped.
[[nodiscard]] std::vector<double> time_frames(const std::function<void(std::uint32_t, bool)>& frame);
/// Throws unless every frame of `time_frames` was touched and right.
void require_right(harness::CheckCounters counters);

[[nodiscard]] std::vector<double> gl_register_round(const CudaDevice& cuda);
[[nodiscard]] std::vector<double> vulkan_timeline_round(const CudaDevice& cuda);

}  // namespace interopbench::raw
