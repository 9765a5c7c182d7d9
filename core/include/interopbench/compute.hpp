#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "interopbench/view.hpp"

struct CUstream_st;

namespace interopbench {

/// The channels of an array as CUDA reports them. No channels: linear memory.
struct ChannelLayout {
  int channels = 0;
  int bits = 0;
  std::string_view kind;  ///< "unsigned", "signed", "float" or "other".
};

/// The layout that a format is given wherever this library, not a driver, makes the array.
[[nodiscard]] ChannelLayout channel_layout_for(Format format);

/// Memory that kernels can reach. Destroy it only after the work that uses it has finished.
class Storage {
 public:
  virtual ~Storage() = default;
  [[nodiscard]] virtual View view(Part part = {}) = 0;
  /// A cudaTextureObject_t of level 0 of a 2D or 3D image: nearest texel, normalised coordinates, and floats
  /// from all but the integer formats. What the packed formats, bgra8 and sRGB fetch differs between routes.
  [[nodiscard]] virtual unsigned long long texture();
  [[nodiscard]] virtual ChannelLayout channel_layout() { return {}; }
  /// Where the CPU reaches it; null unless it came from `allocate_host` or `pin`.
  [[nodiscard]] virtual std::byte* host() { return nullptr; }
};

/// Runs a kernel's work for all of `threads` on the CPU.
struct Twin {
  std::string_view name;
  void (*run)(const void* arguments, Extent threads);
};
using CpuKernel = Twin;

/// A set of `extern "C"` kernels in the forms that the three kinds of Compute need. A form that will not be
/// used may be empty. The memory must outlive the Module.
struct ModuleImage {
  std::span<const unsigned char> fatbin = {};
  std::span<const unsigned char> ptx = {};  ///< A zero byte must follow it.
  std::span<const Twin> twins = {};
};

/// A kernel whose one parameter is an `Arguments`. Valid while its Module lives.
template <class Arguments>
struct Kernel {
  const void* handle = nullptr;
};

class Module {
 public:
  virtual ~Module() = default;

  template <class Arguments>
  [[nodiscard]] Kernel<Arguments> kernel(std::string_view name = Arguments::kernel_name) {
    return {find(std::string(name))};
  }

 protected:
  virtual const void* find(const std::string& name) = 0;
};

enum class Order : std::uint8_t {
  after_previous,  ///< As in a CUDA stream.
  /// It touches nothing that was written, and writes nothing that was touched, since the last launch that was
  /// `after_previous`, that one included. In a Vulkan queue this saves a barrier.
  independent,
};

struct Grid {
  Extent threads = {};  ///< Rounded up to whole blocks, so kernels check their bounds.
  Order order = Order::after_previous;
  Extent block = {16, 16, 1};

  [[nodiscard]] constexpr Extent blocks() const {
    return {(threads.width + block.width - 1) / block.width,
            (threads.height + block.height - 1) / block.height,
            (threads.depth + block.depth - 1) / block.depth};
  }
};

class Capture;
class KernelMemory;

enum class ComputeKind : std::uint8_t { cuda_stream, vulkan_queue, cpu };

/// Where kernels run. Calls enqueue and return, except where they say that they block. One thread at a time.
class Compute {
 public:
  virtual ~Compute() = default;
  [[nodiscard]] virtual ComputeKind kind() const = 0;
  /// Whether launches go into graphics' own command buffer, and so run only once that is submitted.
  [[nodiscard]] virtual bool shares_graphics_queue() const { return false; }
  /// What can still be allocated.
  [[nodiscard]] virtual std::uint64_t free_bytes() = 0;

  /// Private memory: linear for a buffer, an array for the other resources. Its contents are undefined.
  [[nodiscard]] virtual std::unique_ptr<Storage> allocate(const SurfaceDesc& desc) = 0;
  /// Page-locked memory that both kernels and the CPU reach. `desc` is a buffer.
  [[nodiscard]] virtual std::unique_ptr<Storage> allocate_host(const SurfaceDesc& desc) = 0;
  [[nodiscard]] virtual std::unique_ptr<Module> load(const ModuleImage& image) = 0;

  template <class Arguments>
  void launch(Kernel<Arguments> kernel, const Grid& grid, const Arguments& arguments) {
    if (kernel.handle == nullptr)
      throw Error(ErrorKind::misuse, "the Kernel is empty: get one from Module::kernel");
    require_no_recording();
    launch_packed(kernel.handle, grid, &arguments, sizeof arguments);
  }

  /// cudaMemcpy between views of one size, at least one of them linear. A Vulkan queue has none and throws.
  virtual void copy(const View& to, const View& from) = 0;

  /// Timestamps in the order of the work. Read `timer_us` once that work has finished.
  virtual void start_timer() = 0;
  virtual void stop_timer() = 0;
  [[nodiscard]] virtual double timer_us() = 0;

  /// Makes sure that the work has reached the GPU, without waiting for it. Each release ends with this.
  virtual void flush() {}
  /// Blocks until the work has finished; of work in your command buffers, what you have submitted.
  virtual void wait() = 0;
  /// For set-up: blocks until what `enqueue` issues has run. In a Vulkan queue this is a submit of its own.
  virtual void run_now(const std::function<void()>& enqueue);

 protected:
  virtual void launch_packed(const void* kernel, const Grid& grid, const void* arguments,
                             std::size_t bytes) = 0;
  /// Work of this Compute's own would run once, and be missing from each replay.
  void require_no_recording() const;

 private:
  friend class Capture;
  friend class KernelMemory;
  bool is_recording_ = false;
};

/// A point in a stream that the CPU can wait for. One that was never recorded has passed.
class Fence {
 public:
  virtual ~Fence() = default;
  virtual void record() = 0;
  virtual void wait() = 0;
};

/// A Compute that runs apart from the graphics queue: a CUDA stream or the CPU.
class StreamCompute : public Compute {
 public:
  /// The cudaStream_t that leases are ordered in. Launch your own kernels in it.
  [[nodiscard]] virtual CUstream_st* stream() const { return nullptr; }
  /// The CUDA device's ordinal; -1 for the CPU.
  [[nodiscard]] virtual int ordinal() const { return -1; }
  [[nodiscard]] virtual std::unique_ptr<Fence> make_fence() = 0;
  /// Makes its next work follow what another stream of that device has been given so far. It does not block.
  virtual void order_after(CUstream_st* /*other*/) {}
  /// The reverse: the other stream's next work follows this one's.
  virtual void order_before(CUstream_st* /*other*/) {}
  /// Blocks until the work of every stream of that device has finished.
  virtual void wait_for_all_streams() {}
  /// Page-locks memory that stays yours, for as long as the result lives. Null where CUDA cannot.
  [[nodiscard]] virtual std::unique_ptr<Storage> pin(std::byte* memory, const SurfaceDesc& desc) = 0;
};

/// Makes that device current on this thread, and a stream on it. The device must be current in later calls.
[[nodiscard]] std::shared_ptr<StreamCompute> make_cuda_compute(int ordinal = 0);
/// Uses your stream on the current device. The stream stays yours and must outlive the result.
[[nodiscard]] std::shared_ptr<StreamCompute> adopt_cuda_stream(CUstream_st* stream);
/// Runs the kernels' twins at once, on the calling thread.
[[nodiscard]] std::shared_ptr<StreamCompute> make_cpu_compute();

/// Throws unless both views have memory.
void require_memory(const View& to, const View& from);
/// The same, and unless the two views have the same extent and texel size.
void require_same_shape(const View& to, const View& from);

}  // namespace interopbench
