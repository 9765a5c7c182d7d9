#pragma once

// Captures a stream's work as a CUDA graph, and reads its kernels.

#include <cuda.h>

#include "src/capture/replay.hpp"
#include "src/cuda/handles.hpp"

namespace interopbench::cuda {

[[nodiscard]] Graph capture_graph(const std::function<void(cudaStream_t)>& enqueue);

/// Each node comes after those that it depends on, and otherwise in the order of issue.
[[nodiscard]] std::vector<cudaGraphNode_t> nodes_in_order(cudaGraph_t graph);
[[nodiscard]] cudaGraphNodeType type_of(cudaGraphNode_t node);
[[nodiscard]] cudaMemsetParams memset_of(cudaGraphNode_t node);
[[nodiscard]] cudaMemcpy3DParms copy_of(cudaGraphNode_t node);

/// It is read through the driver API, since the runtime knows only the kernels that it launched itself.
class KernelNode {
 public:
  explicit KernelNode(cudaGraphNode_t node);

  detail::CapturedLaunch captured;

  /// With no kernel.
  [[nodiscard]] Launch shape() const;
  /// What it asks for that a launch in a Vulkan queue cannot.
  [[nodiscard]] Refusal why_special() const;
  /// Whether the file that it was compiled in has that __device__ variable.
  [[nodiscard]] bool is_beside(const std::string& variable) const;
  /// Gives later launches of `graph` the arguments in `captured`.
  void update(cudaGraphExec_t graph);

 private:
  cudaGraphNode_t node_;
  CUDA_KERNEL_NODE_PARAMS parameters_{};
  CUfunction function_ = nullptr;
  std::vector<void*> pointers_;
};

}  // namespace interopbench::cuda
