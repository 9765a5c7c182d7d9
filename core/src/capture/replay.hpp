#pragma once

#include <string>

#include "interopbench/capture.hpp"
#include "route/kernel_queue.hpp"

namespace interopbench::detail {

struct Parameter {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// A launch as it was captured.
struct CapturedLaunch {
  std::string name;  ///< Mangled. Empty for a launch that stands for a memset or a copy.
  std::vector<Parameter> parameters;
  std::vector<std::byte> arguments;
};

/// A Capture's work on one kind of Compute.
class Replay {
 public:
  virtual ~Replay() = default;
  virtual void record(const std::function<void(CUstream_st*)>& enqueue) = 0;
  [[nodiscard]] virtual std::size_t launch_count() const = 0;
  [[nodiscard]] virtual const CapturedLaunch& launch_at(std::size_t index) const = 0;
  virtual void set(const ArgumentPlace& place, std::span<const std::byte> value) = 0;
  virtual void launch() = 0;
};

[[nodiscard]] std::unique_ptr<Replay> make_stream_replay(Device& device);
[[nodiscard]] std::unique_ptr<Replay> make_queue_replay(KernelQueue& queue,
                                                        std::span<const Capture::Ptx> files);

/// Throws where bytes that are to be stored at that offset of a buffer hold an address that only CUDA has.
void refuse_cuda_pointers(const KernelQueue& queue, std::span<const std::byte> bytes, std::uint64_t offset);

/// Buffers' views have their aliases while this lives.
class AliasScope {
 public:
  explicit AliasScope(KernelQueue& queue) : queue_(queue) { queue.show_aliases(true); }
  AliasScope(const AliasScope&) = delete;
  AliasScope& operator=(const AliasScope&) = delete;
  ~AliasScope() { queue_.show_aliases(false); }

 private:
  KernelQueue& queue_;
};

}  // namespace interopbench::detail
