#include <algorithm>
#include <cstring>

#include "route/registered.hpp"
#include "src/capture/graph.hpp"

namespace interopbench {
namespace {

/// A recorded pointer into a registered buffer, which each map may put somewhere else.
struct BufferPointer {
  enum class Place : std::uint8_t { argument, fill, copy_source, copy_target };

  Place place;
  cudaGraphNode_t node;
  std::size_t launch = 0;  ///< With `offset`, where an argument lies.
  std::size_t offset = 0;
  MappedBuffer buffer = {};  ///< Where it was when the pointer was last right.
};

class StreamReplay final : public detail::Replay {
 public:
  explicit StreamReplay(Device& device)
      : compute_(dynamic_cast<StreamCompute&>(device.compute())),
        registered_(dynamic_cast<RegisteredDevice*>(&device)) {}

  void record(const std::function<void(cudaStream_t)>& enqueue) override {
    cuda::Graph graph = cuda::capture_graph(enqueue);
    std::vector<cuda::KernelNode> kernels;
    std::vector<BufferPointer> pointers;
    const auto buffers =
        registered_ != nullptr ? registered_->mapped_buffers() : std::span<const MappedBuffer>();
    const auto note = [&](BufferPointer pointer, const void* value) {
      for (const MappedBuffer& buffer : buffers) {
        if (reinterpret_cast<std::uint64_t>(value) - buffer.address >= buffer.bytes) continue;
        pointer.buffer = buffer;
        pointers.push_back(pointer);
      }
    };
    using enum BufferPointer::Place;
    for (cudaGraphNode_t node : cuda::nodes_in_order(graph.get())) {
      const cudaGraphNodeType type = cuda::type_of(node);
      if (type == cudaGraphNodeTypeKernel) {
        const std::vector<std::byte>& arguments = kernels.emplace_back(node).captured.arguments;
        for (std::size_t at = 0; at + sizeof(void*) <= arguments.size(); at += sizeof(void*))
          note({argument, node, kernels.size() - 1, at}, pointer_at(&arguments[at]));
      } else if (type == cudaGraphNodeTypeMemset) {
        note({fill, node}, cuda::memset_of(node).dst);
      } else if (type == cudaGraphNodeTypeMemcpy) {
        note({copy_source, node}, cuda::copy_of(node).srcPtr.ptr);
        note({copy_target, node}, cuda::copy_of(node).dstPtr.ptr);
      }
    }
    executable_ = instantiate(graph.get());
    graph_ = std::move(graph);
    kernels_ = std::move(kernels);
    pointers_ = std::move(pointers);
  }

  [[nodiscard]] std::size_t launch_count() const override { return kernels_.size(); }
  [[nodiscard]] const detail::CapturedLaunch& launch_at(std::size_t index) const override {
    return kernels_[index].captured;
  }

  void set(const detail::ArgumentPlace& place, std::span<const std::byte> value) override {
    // From now on the caller keeps that argument right.
    std::erase_if(pointers_, [&](const BufferPointer& pointer) {
      return pointer.place == BufferPointer::Place::argument && pointer.launch == place.launch &&
             pointer.offset - place.offset < value.size();
    });
    cuda::KernelNode& kernel = kernels_[place.launch];
    std::byte* argument = &kernel.captured.arguments[place.offset];
    if (std::equal(value.begin(), value.end(), argument)) return;
    std::copy(value.begin(), value.end(), argument);
    kernel.update(executable_.get());
  }

  void launch() override {
    if (!pointers_.empty()) follow_buffers();
    INTEROPBENCH_CUDA(cudaGraphLaunch, executable_.get(), compute_.stream());
  }

 private:
  static void* pointer_at(const std::byte* bytes) {
    void* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), bytes, sizeof pointer);
    return pointer;
  }

  static cuda::GraphExec instantiate(cudaGraph_t graph) {
    cudaGraphExec_t executable = nullptr;
    INTEROPBENCH_CUDA(cudaGraphInstantiate, &executable, graph, 0);
    return cuda::GraphExec(executable);
  }

  void follow_buffers() {
    const std::span<const MappedBuffer> buffers = registered_->mapped_buffers();
    const auto now = [buffers](const BufferPointer& pointer) {
      for (const MappedBuffer& buffer : buffers) {
        if (buffer.serial == pointer.buffer.serial) return buffer.address;
      }
      throw Error(
          ErrorKind::misuse,
          "the recording touches a buffer that is not acquired: launch it under a lease on that buffer, "
          "or record again");
    };
    const auto moved = std::count_if(pointers_.begin(), pointers_.end(), [&](const BufferPointer& pointer) {
      return now(pointer) != pointer.buffer.address;
    });
    if (moved == 0) return;
    // Both ends of a copy move together, since CUDA checks the whole node at each change.
    std::map<cudaGraphNode_t, cudaMemcpy3DParms> copies;
    for (BufferPointer& pointer : pointers_) {
      const std::uint64_t distance = now(pointer) - std::exchange(pointer.buffer.address, now(pointer));
      const auto move = [distance](void*& value) {
        value = reinterpret_cast<void*>(reinterpret_cast<std::uint64_t>(value) + distance);
      };
      if (pointer.place == BufferPointer::Place::argument) {
        std::byte* argument = &kernels_[pointer.launch].captured.arguments[pointer.offset];
        void* value = pointer_at(argument);
        move(value);
        std::memcpy(argument, static_cast<void*>(&value), sizeof value);
      } else if (pointer.place == BufferPointer::Place::fill) {
        cudaMemsetParams fill = cuda::memset_of(pointer.node);
        move(fill.dst);
        INTEROPBENCH_CUDA(cudaGraphMemsetNodeSetParams, pointer.node, &fill);
      } else {
        cudaMemcpy3DParms& copy = copies.try_emplace(pointer.node, cuda::copy_of(pointer.node)).first->second;
        move(pointer.place == BufferPointer::Place::copy_source ? copy.srcPtr.ptr : copy.dstPtr.ptr);
      }
    }
    for (const auto& [node, copy] : copies) INTEROPBENCH_CUDA(cudaGraphMemcpyNodeSetParams, node, &copy);
    // An executable graph takes new addresses only for memsets and copies of one dimension.
    executable_ = instantiate(graph_.get());
    for (cuda::KernelNode& kernel : kernels_) kernel.update(executable_.get());
  }

  StreamCompute& compute_;
  RegisteredDevice* registered_;  ///< Null on the routes whose buffers never move.
  cuda::Graph graph_;
  cuda::GraphExec executable_;
  std::vector<cuda::KernelNode> kernels_;
  std::vector<BufferPointer> pointers_;
};

}  // namespace

std::unique_ptr<detail::Replay> detail::make_stream_replay(Device& device) {
  return std::make_unique<StreamReplay>(device);
}

}  // namespace interopbench
