#pragma once

#include "kernels/check.hpp"

namespace interopbench::harness {

/// The tensor workload's elements are from -1 to 1, as many networks take them.
inline constexpr float tensor_scale = 2;
inline constexpr float tensor_bias = -1;
inline constexpr std::uint32_t tensor_planes = 3;

/// Writes or checks a planar tensor of an image's pattern, one element a thread. It shares no arithmetic with
/// the kernels that it tests. The check's view is the planes, and its layout the image's.
struct TensorPatternArguments {
  static constexpr std::string_view kernel_name = "tensor_pattern";
  CheckArguments check;
  bool writes;
};

INTEROPBENCH_HD void run(const TensorPatternArguments& arguments, Thread thread) {
  const CheckArguments& check = arguments.check;
  Thread at = thread;
  if (arguments.writes ? !contains(check.from, thread) : !begin_check(check, thread, at)) return;
  const Codes codes = pattern_codes(check.layout, pattern_word(check.seed, at.x, at.y, 0));
  const auto code =
      static_cast<float>(at.z == 0 ? codes.channel[0] : (at.z == 1 ? codes.channel[1] : codes.channel[2]));
  const float expected = code / check.layout.scale[0] * tensor_scale + tensor_bias;
  const bool halves = check.from.texel_bytes == 2;
  if (arguments.writes)
    return store_texel(check.from, at.x, at.y, at.z,
                       {halves ? float_to_half(expected) : same_bits<std::uint32_t>(expected)});
  const auto bits = static_cast<std::uint32_t>(load_texel(check.from, at.x, at.y, at.z).low);
  const float error = ((halves ? half_to_float(bits) : same_bits<float>(bits)) - expected) / tensor_scale *
                      check.layout.scale[0];
  // In steps of the image's format. Written so that NaN fails.
  const float tolerance = 0.25F + static_cast<float>(check.tolerance);
  if (!(error >= -tolerance && error <= tolerance))
    count(reinterpret_cast<CheckCounters*>(check.counters)->wrong_texels);
}

}  // namespace interopbench::harness
