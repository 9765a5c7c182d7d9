#pragma once

#include "kernels/pattern.hpp"

namespace interopbench::harness {

/// Inverts, or blurs with a five-texel cross that repeats the edges. Both work on codes, so they are exact.
struct FilterArguments {
  static constexpr std::string_view kernel_name = "filter";
  View to;
  View from;
  PatternLayout layout;
  bool blur;
};

INTEROPBENCH_HD void run(const FilterArguments& filter, Thread at) {
  const View& from = filter.from;
  if (!contains(from, at)) return;
  Codes result = decode(filter.layout, load_texel(from, at.x, at.y, 0));
  if (filter.blur) {
    for (std::uint32_t& code : result.channel) code = code * 4 + 4;
    for (int tap = 0; tap < 4; ++tap) {
      const std::uint32_t x = at.x - (tap == 0 && at.x > 0) + (tap == 1 && at.x + 1 < from.extent.width);
      const std::uint32_t y = at.y - (tap == 2 && at.y > 0) + (tap == 3 && at.y + 1 < from.extent.height);
      const Codes neighbour = decode(filter.layout, load_texel(from, x, y, 0));
      for (int c = 0; c < 4; ++c) result.channel[c] += neighbour.channel[c];
    }
    for (std::uint32_t& code : result.channel) code /= 8;
  } else {
    for (int c = 0; c < 4; ++c) result.channel[c] ^= filter.layout.mask[c];
  }
  store_texel(filter.to, at.x, at.y, 0, encode(filter.layout, result));
}

}  // namespace interopbench::harness
