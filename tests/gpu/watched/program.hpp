#pragma once

#include <span>
#include <string_view>

#include "gpu/raw_frame.hpp"

namespace interopbench::watched {

/// A frame loop on the raw APIs, with the fault that `mode` names.
class Program {
 public:
  Program(std::string_view mode, std::uint32_t frames, bool stamps);

  const std::string_view mode;
  const std::uint32_t frames;
  const bool stamps;  ///< It takes timestamps of its own, to hold those of `watch` against.

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  /// CUDA's turn: its work, which ends with every texel of the array being `frame`.
  void take_turn(cudaArray_t array, Extent size, std::uint32_t frame);
  void compute_briefly();
  /// The objects of arrays that are about to go.
  void forget_arrays();
  /// Runs `frame` for each number from 1, and prints the times as JSON. `graphics_stamps` gives the begin and
  /// end of each of graphics' turns.
  void run(const std::function<void(std::uint32_t)>& frame, const std::function<void()>& finish,
           const std::function<std::vector<std::uint64_t>()>& graphics_stamps);

 private:
  [[nodiscard]] unsigned iterations_for(double ms);

  cudaStream_t stream_ = nullptr;
  void* scratch_ = nullptr;
  unsigned iterations_ = 0;
  std::map<cudaArray_t, cudaSurfaceObject_t> surfaces_;
  raw::Cleanup cleanup_;
};

void run_gl(const CudaDevice& gpu, Program& program, bool window);
void run_vulkan(const CudaDevice& gpu, Program& program);

}  // namespace interopbench::watched
