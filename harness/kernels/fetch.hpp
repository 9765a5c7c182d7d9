#pragma once

#include "kernels/pattern.hpp"

namespace interopbench::harness {

/// Reads a 3D texture through tex3D into linear memory.
struct FetchArguments {
  static constexpr std::string_view kernel_name = "fetch_volume";
  View to;
  unsigned long long texture;
  PatternLayout layout;
};

INTEROPBENCH_HD void run(const FetchArguments& fetch, Thread at) {
  if (!contains(fetch.to, at)) return;
#ifdef __CUDA_ARCH__
  const Extent size = fetch.to.extent;
  const float4 value =
      tex3D<float4>(fetch.texture, __fdividef(at.x + 0.5F, size.width), __fdividef(at.y + 0.5F, size.height),
                    __fdividef(at.z + 0.5F, size.depth));
  const Codes codes{{code_of(fetch.layout, 0, value.x), code_of(fetch.layout, 1, value.y),
                     code_of(fetch.layout, 2, value.z), code_of(fetch.layout, 3, value.w)}};
#else
  const Codes codes =
      decode(fetch.layout, load_texel(*reinterpret_cast<const View*>(fetch.texture), at.x, at.y, at.z));
#endif
  store_texel(fetch.to, at.x, at.y, at.z, encode(fetch.layout, codes));
}

}  // namespace interopbench::harness
