#include <algorithm>

#include "src/cuda/graph.hpp"

namespace interopbench {
namespace {

class StreamReplay final : public detail::Replay {
 public:
  explicit StreamReplay(StreamCompute& compute) : compute_(compute) {}

  void record(const std::function<void(cudaStream_t)>& enqueue) override {
    cuda::Graph graph = cuda::capture_graph(enqueue);
    std::vector<cuda::KernelNode> kernels;
    for (cudaGraphNode_t node : cuda::nodes_in_order(graph.get())) {
      if (cuda::type_of(node) == cudaGraphNodeTypeKernel) kernels.emplace_back(node);
    }
    cudaGraphExec_t executable = nullptr;
    INTEROPBENCH_CUDA(cudaGraphInstantiate, &executable, graph.get(), 0);
    executable_ = cuda::GraphExec(executable);
    graph_ = std::move(graph);
    kernels_ = std::move(kernels);
  }

  [[nodiscard]] std::size_t launch_count() const override { return kernels_.size(); }
  [[nodiscard]] const detail::CapturedLaunch& launch_at(std::size_t index) const override {
    return kernels_[index].captured;
  }

  void set(const detail::ArgumentPlace& place, std::span<const std::byte> value) override {
    cuda::KernelNode& kernel = kernels_[place.launch];
    std::byte* argument = &kernel.captured.arguments[place.offset];
    if (std::equal(value.begin(), value.end(), argument)) return;
    std::copy(value.begin(), value.end(), argument);
    kernel.update(executable_.get());
  }

  void launch() override { INTEROPBENCH_CUDA(cudaGraphLaunch, executable_.get(), compute_.stream()); }

 private:
  StreamCompute& compute_;
  cuda::Graph graph_;
  cuda::GraphExec executable_;
  std::vector<cuda::KernelNode> kernels_;
};

}  // namespace

std::unique_ptr<detail::Replay> detail::make_stream_replay(StreamCompute& compute) {
  return std::make_unique<StreamReplay>(compute);
}

}  // namespace interopbench
