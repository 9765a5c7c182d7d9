#include "kernels/pattern.hpp"

namespace interopbench::harness {

PatternLayout pattern_layout(Format format) {
  const FormatInfo& row = info(format);
  PatternLayout layout{};
  layout.is_float =
      row.kind == ChannelKind::sfloat || row.kind == ChannelKind::ufloat || row.kind == ChannelKind::depth;
  for (std::size_t c = 0; c < 4; ++c) {
    const std::uint32_t bits = row.bits.at(c);
    // A float's codes have no more digits than its significand, and are fractions of a power of two.
    std::uint32_t digits = !layout.is_float || bits == 0 ? bits : bits >= 24 ? 24 : bits - 5;
    // No code is negative: a signed normalised format has two codes for -1, and APIs swap them.
    if (is_signed(format) && bits > 0) --digits;
    layout.bits[c] = row.bits.at(c);
    layout.offset[c] = row.offset.at(c);
    layout.mask[c] = static_cast<std::uint32_t>((1ULL << digits) - 1);
    layout.scale[c] = bits == 0 ? 1 : static_cast<float>(layout.mask[c]) + (layout.is_float ? 1.0F : 0.0F);
    layout.step[c] = 1 / layout.scale[c];
  }
  return layout;
}

}  // namespace interopbench::harness
