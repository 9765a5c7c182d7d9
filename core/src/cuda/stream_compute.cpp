#include <utility>

#include "interopbench/compute.hpp"
#include "route/platform.hpp"
#include "src/cuda/arrays.hpp"

namespace interopbench {
namespace cuda {
namespace {

template <class Holder>
class HostStorage final : public Storage {
 public:
  HostStorage(Holder memory, const SurfaceDesc& desc)
      : memory_(std::move(memory)), view_(View::linear(memory_.get(), desc.format, desc.extent)) {}

  View view(Part /*part*/) override { return view_; }
  std::byte* host() override { return static_cast<std::byte*>(memory_.get()); }

 private:
  Holder memory_;
  View view_;
};

class LibraryModule final : public Module {
 public:
  explicit LibraryModule(std::span<const unsigned char> fatbin) {
    if (fatbin.empty())
      throw Error(ErrorKind::misuse, "the module has no fatbin: build it with nvcc --fatbin");
    cudaLibrary_t library = nullptr;
    INTEROPBENCH_CUDA(cudaLibraryLoadData, &library, fatbin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
    library_ = Library(library);
  }

 private:
  const void* find(const std::string& name) override {
    cudaKernel_t kernel = nullptr;
    INTEROPBENCH_CUDA(cudaLibraryGetKernel, &kernel, library_.get(), name.c_str());
    return kernel;
  }

  Library library_;
};

/// Polls, as the graphics backends do: blocking waits wake up at different speeds.
template <class Query>
void poll(const char* call, Query query) {
  cudaError_t state = cudaErrorNotReady;
  while (state == cudaErrorNotReady) state = query();
  check_cuda(state, call, __FILE__, __LINE__);
}

class EventFence final : public Fence {
 public:
  explicit EventFence(cudaStream_t stream) : stream_(stream) {}
  void record() override { INTEROPBENCH_CUDA(cudaEventRecord, event_.get(), stream_); }
  void wait() override {
    poll("cudaEventQuery", [this] { return cudaEventQuery(event_.get()); });
  }

 private:
  cudaStream_t stream_;
  Event event_ = make_event(cudaEventDisableTiming);
};

void* address(const View& view) { return reinterpret_cast<void*>(view.handle); }

std::size_t row_size(const View& view) { return std::size_t{view.extent.width} * view.texel_bytes; }

bool contiguous(const View& view) {
  return view.layout == Layout::linear && (view.extent.height == 1 || view.row_pitch == row_size(view)) &&
         (view.extent.depth == 1 || view.slice_pitch == row_size(view) * view.extent.height);
}

void describe_side(const View& view, cudaArray_t& array, cudaPos& position, cudaPitchedPtr& pointer) {
  if (view.layout != Layout::linear) {
    array = view.array;
    position.z = view.layer;
  } else if (view.slice_pitch % view.row_pitch == 0) {
    pointer = {address(view), view.row_pitch, view.extent.width, view.slice_pitch / view.row_pitch};
  } else {
    throw Error(ErrorKind::misuse, "cudaMemcpy3D needs a slice pitch of whole rows: use CopyKernels::copy");
  }
}

class CudaCompute final : public StreamCompute {
 public:
  CudaCompute(cudaStream_t stream, Stream owned) : owned_(std::move(owned)), stream_(stream) {
    INTEROPBENCH_CUDA(cudaGetDevice, &ordinal_);
  }

  [[nodiscard]] ComputeKind kind() const override { return ComputeKind::cuda_stream; }
  [[nodiscard]] cudaStream_t stream() const override { return stream_; }
  [[nodiscard]] int ordinal() const override { return ordinal_; }

#ifdef _WIN32
  // Windows holds a stream's work back until a query, and graphics would wait for a signal that is still
  // there.
  void flush() override {
    const cudaError_t state = cudaStreamQuery(stream_);
    check_cuda(state == cudaErrorNotReady ? cudaSuccess : state, "cudaStreamQuery", __FILE__, __LINE__);
  }
#endif

  std::uint64_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    INTEROPBENCH_CUDA(cudaMemGetInfo, &free, &total);
    return free;
  }

  std::unique_ptr<Storage> allocate(const SurfaceDesc& desc) override {
    if (const Refusal refusal = why_invalid(desc)) throw Error(ErrorKind::misuse, *refusal);
    if (desc.resource == Resource::buffer) {
      void* memory = nullptr;
      INTEROPBENCH_CUDA(cudaMalloc, &memory, desc.bytes());
      return linear_storage(DeviceMemory(memory), desc);
    }
    const ArrayShape shape = array_shape(desc);
    cudaMipmappedArray_t array = nullptr;
    INTEROPBENCH_CUDA(cudaMallocMipmappedArray, &array, &shape.channels, shape.extent, desc.levels,
                      shape.flags);
    return array_storage(MipmappedArray(array), desc);
  }

  std::unique_ptr<Storage> allocate_host(const SurfaceDesc& desc) override {
    void* memory = nullptr;
    INTEROPBENCH_CUDA(cudaHostAlloc, &memory, desc.bytes(), cudaHostAllocMapped);
    return std::make_unique<HostStorage<HostMemory>>(HostMemory(memory), desc);
  }

  std::unique_ptr<Storage> pin(std::byte* memory, const SurfaceDesc& desc) override {
    if (cudaHostRegister(memory, desc.bytes(), cudaHostRegisterDefault) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());
      return nullptr;
    }
    return std::make_unique<HostStorage<PageLock>>(PageLock(memory), desc);
  }

  std::unique_ptr<Module> load(const ModuleImage& image) override {
    return std::make_unique<LibraryModule>(image.fatbin);
  }
  std::unique_ptr<Fence> make_fence() override { return std::make_unique<EventFence>(stream_); }

  // The simplest call that fits, since that is the one a program would make.
  void copy(const View& to, const View& from) override {
    require_no_recording();
    require_same_shape(to, from);
    const auto [width, height, depth] = to.extent;
    const std::size_t row = row_size(to);
    if (contiguous(to) && contiguous(from)) {
      INTEROPBENCH_CUDA(cudaMemcpyAsync, address(to), address(from), row * height * depth, cudaMemcpyDefault,
                        stream_);
    } else if (to.layout == Layout::surface2d && from.layout == Layout::linear) {
      INTEROPBENCH_CUDA(cudaMemcpy2DToArrayAsync, to.array, 0, 0, address(from), from.row_pitch, row, height,
                        cudaMemcpyDefault, stream_);
    } else if (to.layout == Layout::linear && from.layout == Layout::surface2d) {
      INTEROPBENCH_CUDA(cudaMemcpy2DFromArrayAsync, address(to), to.row_pitch, from.array, 0, 0, row, height,
                        cudaMemcpyDefault, stream_);
    } else {
      cudaMemcpy3DParms copy{};
      describe_side(to, copy.dstArray, copy.dstPos, copy.dstPtr);
      describe_side(from, copy.srcArray, copy.srcPos, copy.srcPtr);
      // The width counts texels where an array takes part, and bytes otherwise.
      copy.extent = {copy.dstArray != nullptr || copy.srcArray != nullptr ? width : row, height, depth};
      copy.kind = cudaMemcpyDefault;
      INTEROPBENCH_CUDA(cudaMemcpy3DAsync, &copy, stream_);
    }
  }

  void start_timer() override { INTEROPBENCH_CUDA(cudaEventRecord, start_.get(), stream_); }
  void stop_timer() override { INTEROPBENCH_CUDA(cudaEventRecord, stop_.get(), stream_); }
  double timer_us() override {
    float milliseconds = 0;
    INTEROPBENCH_CUDA(cudaEventElapsedTime, &milliseconds, start_.get(), stop_.get());
    return static_cast<double>(milliseconds) * 1000;
  }

  void wait() override {
    poll("cudaStreamQuery", [this] { return cudaStreamQuery(stream_); });
  }

  void order_after(cudaStream_t other) override { order(other, stream_); }
  void order_before(cudaStream_t other) override { order(stream_, other); }
  void wait_for_all_streams() override {
    check_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize", __FILE__, __LINE__);
  }

 private:
  void order(cudaStream_t first, cudaStream_t second) {
    if (!passed_) passed_ = make_event(cudaEventDisableTiming);
    INTEROPBENCH_CUDA(cudaEventRecord, passed_.get(), first);
    INTEROPBENCH_CUDA(cudaStreamWaitEvent, second, passed_.get(), 0);
  }

  void launch_packed(const void* kernel, const Grid& grid, const void* arguments,
                     std::size_t /*bytes*/) override {
    const auto dim = [](Extent extent) { return dim3(extent.width, extent.height, extent.depth); };
    void* parameter = const_cast<void*>(arguments);
    INTEROPBENCH_CUDA(cudaLaunchKernel, kernel, dim(grid.blocks()), dim(grid.block), &parameter, 0, stream_);
  }

  Stream owned_;
  cudaStream_t stream_;
  int ordinal_ = 0;
  Event passed_;
  Event start_ = make_event(cudaEventDefault);
  Event stop_ = make_event(cudaEventDefault);
};

void require_runtime() {
  if (const Refusal refusal = load_cuda_runtime()) throw Error(ErrorKind::unavailable, *refusal);
}

}  // namespace
}  // namespace cuda

std::shared_ptr<StreamCompute> make_cuda_compute(int ordinal) {
  cuda::require_runtime();
  INTEROPBENCH_CUDA(cudaSetDevice, ordinal);
  cudaStream_t stream = nullptr;
  INTEROPBENCH_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  cuda::Stream owned(stream);
  return std::make_shared<cuda::CudaCompute>(stream, std::move(owned));
}

std::shared_ptr<StreamCompute> adopt_cuda_stream(cudaStream_t stream) {
  cuda::require_runtime();
  return std::make_shared<cuda::CudaCompute>(stream, cuda::Stream{});
}

}  // namespace interopbench
