#pragma once

#include "watch/tracer/gl/context.hpp"

/// GPU timestamps in the program's context. Nothing here waits for the GPU or flushes, and nothing touches
/// the context of a process that has not started CUDA.
namespace interopbench::tracer::gl {

class Queries;

/// A timestamp on each side of a call. What the program issued between two calls then lies between two
/// stamps.
class Bracket {
 public:
  Bracket() = default;
  explicit Bracket(const Context& context);

  /// After a call that flushed, it also records the stamps that the GPU has taken. Asking for one that has
  /// not been flushed would flush it.
  [[nodiscard]] GlStamps close(bool has_flushed);

 private:
  Queries* queries_ = nullptr;
  std::uint64_t before_ = 0;
};

/// For a program that queued all its frames at once, and now ends.
void collect_stamps(const Context& context);

/// Zero where none is bound, or the context cannot be asked.
[[nodiscard]] std::uint32_t bound_pixel_buffer(bool for_readback);

}  // namespace interopbench::tracer::gl
