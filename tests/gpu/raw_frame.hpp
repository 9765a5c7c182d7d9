#pragma once

// The 1080p produce frame written straight on the APIs. It shares the harness's kernels and shaders, so that
// the work is the same, and its way of making a context. None of the library's sharing or of the harness's
// timing runs in a frame.

#include <cuda_runtime_api.h>

#include <functional>
#include <map>
#include <vector>

#include "catalog/case.hpp"
#include "graphics/pass_constants.hpp"
#include "interopbench/cuda_device.hpp"
#include "kernels/check.hpp"
#include "measure/load.hpp"
#include "route/cuda_check.hpp"

namespace interopbench::raw {

inline constexpr SurfaceDesc frame_desc{Resource::texture2d, Format::rgba8, {1920, 1080}};
/// The most frames between two waits.
inline constexpr std::uint32_t max_queued_frames = 36;

/// The frame to run. Of the case, only the load, the pace, the ring, the order and the wait count.
struct Job {
  harness::Case spec;
  harness::Load cuda_load;
  harness::Load graphics_load;
};

struct Times {
  double frame_us;
  double lost_us;
};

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

/// A stream, and CUDA's turn in it.
class CudaSide {
 public:
  explicit CudaSide(const Job& job);
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  /// The load and the kernel that fills the array, with `acquire` where the job has it. Then the CPU's wait,
  /// if the job has that.
  void take_turn(const std::function<cudaArray_t()>& acquire, std::uint32_t seed);
  /// One thread that does nothing.
  void wake();
  /// The same work on an array that is not shared.
  void run_alone(std::uint32_t seed, bool wait);

 private:
  void launch_load();
  void fill(cudaArray_t array, std::uint32_t seed);

  const Job& job_;
  cudaStream_t stream_ = nullptr;
  cudaKernel_t fill_ = nullptr;
  cudaKernel_t load_ = nullptr;
  void* load_memory_ = nullptr;
  cudaArray_t own_array_ = nullptr;
  std::map<cudaArray_t, cudaSurfaceObject_t> surfaces_;
  Cleanup cleanup_;
};

/// Queues frame `number`, which counts from 1, and with `wait` returns only when the GPU has finished it.
using Frame = std::function<void(std::uint32_t number, bool wait)>;

struct Program {
  Frame both_sides;
  Frame graphics_alone;
  std::function<harness::CheckCounters()> read_counters;
  /// When that frame has finished, in a paced job that acquires ahead.
  std::function<void(std::uint32_t number)> acquire_ahead;
};

/// Throws unless every frame of both sides was checked and right.
[[nodiscard]] Times time_program(const Job& job, CudaSide& cuda, const Program& program);

[[nodiscard]] Times gl_register_round(const CudaDevice& cuda, const Job& job);
[[nodiscard]] Times vulkan_timeline_round(const CudaDevice& cuda, const Job& job);

}  // namespace interopbench::raw
