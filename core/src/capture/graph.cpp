#include "src/capture/graph.hpp"

#include <cudaTypedefs.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace interopbench::cuda {
namespace {

/// From the runtime, so that no program needs the driver's library in order to start. `version` is the
/// function's own, and not the toolkit's, which the driver may be older than.
void* find_in_driver(const char* name, int version) {
  int driver = 0;
  INTEROPBENCH_CUDA(cudaDriverGetVersion, &driver);
  void* function = nullptr;
  if (driver >= version) {
    INTEROPBENCH_CUDA(cudaGetDriverEntryPointByVersion, name, &function, static_cast<unsigned>(version),
                      cudaEnableDefault, nullptr);
  }
  if (function != nullptr) return function;
  throw Error(ErrorKind::unavailable, "the NVIDIA driver lacks " + std::string(name) +
                                          ", which a Capture needs: update it to 550 or later");
}

// The two APIs number their errors alike.
#define INTEROPBENCH_DRIVER(function, version)                                             \
  [] {                                                                                     \
    static const auto found =                                                              \
        reinterpret_cast<PFN_##function##_v##version>(find_in_driver(#function, version)); \
    return found;                                                                          \
  }()

void check_driver(CUresult result, const char* what) { check_cuda(result, what, __FILE__, __LINE__); }

std::string explain_capture_error(cudaError_t code) {
  switch (code) {
    case cudaErrorInvalidValue:
      return "a call got a bad value, as a memset or a copy does at a Vulkan address: take the views of "
             "buffers inside the recording, and use a kernel for a buffer that you adopted";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
    case cudaErrorStreamCaptureImplicit:
      return "a call allocated, waited or used the default stream: use KernelMemory, the stream that is "
             "given, and Thrust's par_nosync; run a library such as cuBLAS once before you record it";
    default: return "check each call and launch in it";
  }
}

}  // namespace

Graph capture_graph(const std::function<void(cudaStream_t)>& enqueue) {
  // Only beside a blocking stream does CUDA refuse a launch that names no stream. It would otherwise run
  // once.
  cudaStream_t stream = nullptr;
  INTEROPBENCH_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamDefault);
  const Stream owned(stream);
  check_cuda(cudaGetLastError(), "a call before the recording", __FILE__, __LINE__);
  // In this mode cudaMalloc fails, so that no pointer which is freed again by the end can be recorded.
  INTEROPBENCH_CUDA(cudaStreamBeginCapture, stream, cudaStreamCaptureModeThreadLocal);
  std::exception_ptr thrown;
  try {
    enqueue(stream);
  } catch (...) {
    thrown = std::current_exception();
  }
  // A launch or memset that failed unchecked would otherwise just be missing from each frame.
  const cudaError_t unchecked = cudaGetLastError();
  cudaGraph_t raw = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &raw);
  Graph graph(raw);
  static_cast<void>(cudaGetLastError());
  if (const cudaError_t code = ended != cudaSuccess ? ended : unchecked; code != cudaSuccess) {
    throw Error(ErrorKind::misuse, "the code cannot be captured, with " + explain_cuda_error(code) + "; " +
                                       explain_capture_error(code));
  }
  if (thrown) std::rethrow_exception(thrown);
  if (nodes_in_order(graph.get()).empty())
    throw Error(ErrorKind::misuse, "nothing was recorded: issue the work in the stream that is given");
  return graph;
}

cudaGraphNodeType type_of(cudaGraphNode_t node) {
  cudaGraphNodeType type{};
  INTEROPBENCH_CUDA(cudaGraphNodeGetType, node, &type);
  return type;
}

cudaMemsetParams memset_of(cudaGraphNode_t node) {
  cudaMemsetParams fill{};
  INTEROPBENCH_CUDA(cudaGraphMemsetNodeGetParams, node, &fill);
  return fill;
}

cudaMemcpy3DParms copy_of(cudaGraphNode_t node) {
  cudaMemcpy3DParms copy{};
  INTEROPBENCH_CUDA(cudaGraphMemcpyNodeGetParams, node, &copy);
  return copy;
}

std::vector<cudaGraphNode_t> nodes_in_order(cudaGraph_t graph) {
#if CUDART_VERSION < 13000
  const auto get_edges = cudaGraphGetEdges_v2;
#else
  const auto get_edges = cudaGraphGetEdges;
#endif
  std::size_t count = 0;
  INTEROPBENCH_CUDA(cudaGraphGetNodes, graph, nullptr, &count);
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) INTEROPBENCH_CUDA(cudaGraphGetNodes, graph, nodes.data(), &count);
  INTEROPBENCH_CUDA(get_edges, graph, nullptr, nullptr, nullptr, &count);
  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
  std::vector<cudaGraphEdgeData> kinds(count);
  if (count > 0) INTEROPBENCH_CUDA(get_edges, graph, from.data(), to.data(), kinds.data(), &count);

  std::map<cudaGraphNode_t, std::size_t> unmet;
  std::multimap<cudaGraphNode_t, cudaGraphNode_t> followers;
  for (std::size_t i = 0; i < count; ++i) {
    ++unmet[to[i]];
    followers.emplace(from[i], to[i]);
  }
  std::vector<cudaGraphNode_t> ordered;
  while (!nodes.empty()) {
    const auto ready =
        std::find_if(nodes.begin(), nodes.end(), [&](cudaGraphNode_t node) { return unmet[node] == 0; });
    for (auto [edge, end] = followers.equal_range(*ready); edge != end; ++edge) --unmet[edge->second];
    ordered.push_back(*ready);
    nodes.erase(ready);
  }
  return ordered;
}

KernelNode::KernelNode(cudaGraphNode_t node) : node_(node) {
  check_driver(INTEROPBENCH_DRIVER(cuGraphKernelNodeGetParams, 12000)(node, &parameters_),
               "cuGraphKernelNodeGetParams");
  function_ = parameters_.func;
  if (function_ == nullptr)
    check_driver(INTEROPBENCH_DRIVER(cuKernelGetFunction, 12000)(&function_, parameters_.kern),
                 "cuKernelGetFunction");
  const char* name = nullptr;
  check_driver(INTEROPBENCH_DRIVER(cuFuncGetName, 12030)(&name, function_), "cuFuncGetName");
  captured.name = name;
  if (parameters_.kernelParams == nullptr) return;

  // The parameters cannot be counted but by asking for one too many.
  const auto get_parameter = INTEROPBENCH_DRIVER(cuFuncGetParamInfo, 12040);
  for (detail::Parameter one;
       get_parameter(function_, captured.parameters.size(), &one.offset, &one.bytes) == CUDA_SUCCESS;) {
    captured.arguments.resize(one.offset + one.bytes);
    std::memcpy(&captured.arguments[one.offset], parameters_.kernelParams[captured.parameters.size()],
                one.bytes);
    captured.parameters.push_back(one);
  }
  pointers_.resize(captured.parameters.size());
}

Launch KernelNode::shape() const {
  return {nullptr,
          {parameters_.gridDimX, parameters_.gridDimY, parameters_.gridDimZ},
          {parameters_.blockDimX, parameters_.blockDimY, parameters_.blockDimZ},
          parameters_.sharedMemBytes};
}

Refusal KernelNode::why_special() const {
  const auto of_function = [this](CUfunction_attribute attribute) {
    int value = 0;
    check_driver(INTEROPBENCH_DRIVER(cuFuncGetAttribute, 2020)(&value, attribute, function_),
                 "cuFuncGetAttribute");
    return static_cast<unsigned>(value);
  };
  const auto of_launch = [this](cudaLaunchAttributeID attribute) {
    cudaLaunchAttributeValue value{};
    INTEROPBENCH_CUDA(cudaGraphKernelNodeGetAttribute, node_, attribute, &value);
    return value;
  };
  if (parameters_.kernelParams == nullptr && parameters_.extra != nullptr)
    return "its arguments were packed by hand: launch it with <<<>>> or cudaLaunchKernel";
  if (of_launch(cudaLaunchAttributeCooperative).cooperative != 0)
    return "it is a cooperative launch: split it where the grid synchronises";
  const auto cluster = of_launch(cudaLaunchAttributeClusterDimension).clusterDim;
  if (cluster.x * cluster.y * cluster.z > 1 || of_function(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH) > 0)
    return "it runs in clusters of blocks: launch it without them";
  constexpr unsigned without_opting_in = 48 << 10;
  if (parameters_.sharedMemBytes + of_function(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) > without_opting_in)
    return "it needs more than 48 KB of shared memory, which only cudaFuncSetAttribute can allow: use "
           "smaller tiles";
  return {};
}

bool KernelNode::is_beside(const std::string& variable) const {
  CUmodule module = nullptr;
  check_driver(INTEROPBENCH_DRIVER(cuFuncGetModule, 11000)(&module, function_), "cuFuncGetModule");
  CUdeviceptr address = 0;
  const CUresult result =
      INTEROPBENCH_DRIVER(cuModuleGetGlobal, 3020)(&address, nullptr, module, variable.c_str());
  if (result != CUDA_ERROR_NOT_FOUND) check_driver(result, "cuModuleGetGlobal");
  return result == CUDA_SUCCESS;
}

void KernelNode::update(cudaGraphExec_t graph) {
  if (pointers_.empty()) return;
  for (std::size_t i = 0; i < pointers_.size(); ++i)
    pointers_[i] = &captured.arguments[captured.parameters[i].offset];
  CUDA_KERNEL_NODE_PARAMS changed = parameters_;
  changed.kernelParams = pointers_.data();
  changed.extra = nullptr;
  check_driver(INTEROPBENCH_DRIVER(cuGraphExecKernelNodeSetParams, 12000)(graph, node_, &changed),
               "cuGraphExecKernelNodeSetParams");
}

#undef INTEROPBENCH_DRIVER

}  // namespace interopbench::cuda
