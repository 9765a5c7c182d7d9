#pragma once

#include "interopbench/kernel/texel_access.hpp"
#include "kernels/spin.hpp"

namespace interopbench::harness {

/// Makes a view's first and last texels wrong, and only after `spin` right again. A real writer can finish in
/// the microsecond that its reader takes to start, which hides a missing wait; this one cannot.
struct SlowWriteArguments {
  static constexpr std::string_view kernel_name = "slow_write";
  View view;
  SpinArguments spin;
};

INTEROPBENCH_HD void run(const SlowWriteArguments& write, Thread thread) {
  const View& view = write.view;
  const Thread last{view.extent.width - 1, view.extent.height - 1, view.extent.depth - 1};
  const Chunk first_texel = load_texel(view, 0, 0, 0);
  const Chunk last_texel = load_texel(view, last.x, last.y, last.z);
  store_texel(view, last.x, last.y, last.z, {~last_texel.low, ~last_texel.high});
  store_texel(view, 0, 0, 0, {~first_texel.low, ~first_texel.high});
#ifdef __CUDA_ARCH__
  __threadfence();
#endif
  run(write.spin, thread);
  store_texel(view, last.x, last.y, last.z, last_texel);
  store_texel(view, 0, 0, 0, first_texel);
}

}  // namespace interopbench::harness
