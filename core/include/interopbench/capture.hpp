#pragma once

// Ordinary CUDA code on every route, those whose kernels run in a Vulkan queue included:
//
//   Capture capture(*device, embedded::frame_ptx());  // From interopbench_add_cuda.
//   Lease lease = device->acquire({image.get()});
//   capture.record([&](cudaStream_t stream) { shade<<<blocks, block, 0, stream>>>(surface, time); });
//   const auto time_argument = capture.argument<float>("shade", 1);
//
// and then in each frame, under a lease:
//
//   capture.set(time_argument, time);
//   capture.launch();

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "interopbench/device.hpp"

namespace interopbench {

namespace detail {
class Replay;

struct ArgumentPlace {
  std::uint64_t recording = 0;
  std::size_t launch = 0;
  std::size_t offset = 0;
  bool is_pointer = false;
};
}  // namespace detail

/// One parameter of one launch. It is valid for its Capture until that records again.
template <class Value>
struct Argument {
  detail::ArgumentPlace place;
};

/// Kernels, memsets and copies between device buffers, recorded once and launched in each frame. In a Vulkan
/// queue they are recorded as commands, one after another; on the other routes they run as a CUDA graph. It
/// keeps its device alive. Destroy it only after its launches have finished.
class Capture {
 public:
  using Ptx = std::span<const unsigned char>;

  /// The PTX of the files that hold the kernels, which only a Vulkan queue needs; it must outlive this. On
  /// such a route, this makes the Vulkan device's GPU the thread's CUDA device.
  Capture(Device& device, const std::vector<Ptx>& files);
  Capture(Device& device, Ptx file) : Capture(device, std::vector<Ptx>{file}) {}
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  /// Calls `enqueue`, and keeps what it issues in that stream in place of any earlier recording. Nothing
  /// runs, so `enqueue` may not allocate or wait. Take the views of buffers inside it.
  ///
  /// What cannot work in a Vulkan queue is refused here, by the kernel's name, and leaves the earlier
  /// recording.
  void record(const std::function<void(CUstream_st* stream)>& enqueue);

  /// Parameter `index`, from 0, of the kernel with that name, given with no namespace or template arguments.
  /// Where several launches have the name, `which` picks one, from 0 in the order of issue.
  template <class Value>
  [[nodiscard]] Argument<Value> argument(std::string_view kernel, std::size_t index,
                                         std::optional<std::size_t> which = {}) const {
    static_assert(std::is_trivially_copyable_v<Value>);
    detail::ArgumentPlace place = find(kernel, index, which, sizeof(Value));
    place.is_pointer = std::is_pointer_v<Value>;
    return {place};
  }

  /// Holds for later launches; earlier ones keep their values.
  template <class Value>
  void set(const Argument<Value>& argument, const std::type_identity_t<Value>& value) {
    set_bytes(argument.place, std::as_bytes(std::span(&value, 1)));
  }

  /// Enqueues the recording in the device's Compute. Hold a lease on the surfaces that it touches, and `set`
  /// those whose views have changed. A buffer that was recorded under a lease is followed wherever it is
  /// mapped.
  void launch();

 private:
  [[nodiscard]] detail::ArgumentPlace find(std::string_view kernel, std::size_t index,
                                           std::optional<std::size_t> which, std::size_t bytes) const;
  void set_bytes(const detail::ArgumentPlace& place, std::span<const std::byte> value);
  void require_recorded() const;

  std::shared_ptr<Device> device_;
  std::unique_ptr<detail::Replay> replay_;
  std::uint64_t recording_ = 0;
};

enum class Contents : std::uint8_t {
  any,
  no_pointers,  ///< A promise, for numbers that happen to look like one.
};

/// Memory for captured code, such as weights and scratch, in place of cudaMalloc: a Vulkan queue cannot reach
/// CUDA's own. It keeps its device alive. Destroy it only after the work that uses it has finished.
class KernelMemory {
 public:
  /// The contents are undefined. It sets the CUDA device as a Capture does.
  KernelMemory(Device& device, std::uint64_t bytes);

  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }

  /// For the arguments, memsets and copies of captured code.
  template <class Item>
  [[nodiscard]] Item* as() const noexcept {
    return reinterpret_cast<Item*>(cuda_address_);
  }
  /// For a pointer that kernels read from memory, and for Compute::launch. In a Vulkan queue it differs from
  /// `as`.
  template <class Item>
  [[nodiscard]] Item* as_stored() const noexcept {
    return reinterpret_cast<Item*>(kernel_address_);
  }

  /// For set-up and results: both block until the work that was submitted, and the copy, have finished.
  /// In a Vulkan queue `write` refuses data that holds a pointer which kernels cannot follow there.
  void write(std::span<const std::byte> from, std::uint64_t offset = 0, Contents contents = Contents::any);
  void read(std::span<std::byte> to, std::uint64_t offset = 0);

 private:
  void require_within(std::uint64_t offset, std::uint64_t bytes) const;

  std::shared_ptr<Device> device_;
  std::unique_ptr<Storage> storage_;
  std::uint64_t bytes_;
  std::uint64_t kernel_address_ = 0;
  std::uint64_t cuda_address_ = 0;
};

}  // namespace interopbench
