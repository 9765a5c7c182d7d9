#pragma once

// Each thread takes one chunk of the image. Writing two rows of a surface is slower.

#include <array>

#include "kernels/tensor_chunks.hpp"
#include "kernels/tensor_texels.hpp"

namespace interopbench {

/// A chunk of the image is 12 bytes of `rgb`: four pixels of bytes, or one of floats.
struct RgbArguments {
  View image;
  View rgb;
};

struct AddAlpha : RgbArguments {
  static constexpr std::string_view kernel_name = "interopbench_add_alpha";
};

INTEROPBENCH_HD void run(const AddAlpha& arguments, Thread at) {
  if (!contains_chunk(arguments.image, at)) return;
  const Chunk rgb = start_linear_load(arguments.rgb, at.x * 12, at.y, at.z).get();
  const auto two_pixels = [](std::uint64_t bytes) {
    return (bytes & 0xffffff) | (bytes >> 24 & 0xffffff) << 32 | 0xff000000ff000000;
  };
  const Chunk rgba =
      arguments.rgb.texel_bytes == 3
          ? Chunk{two_pixels(rgb.low), two_pixels(rgb.low >> 48 | rgb.high << 16)}
          : Chunk{rgb.low, (rgb.high & 0xffffffff) | std::uint64_t{same_bits<std::uint32_t>(1.0F)} << 32};
  store_chunk(arguments.image, at.x * chunk_bytes, at.y, at.z, rgba);
}

struct DropAlpha : RgbArguments {
  static constexpr std::string_view kernel_name = "interopbench_drop_alpha";
};

/// Each thread writes the three aligned words that begin within its bytes, and the first also the `head`
/// before them.
INTEROPBENCH_HD void run(const DropAlpha& arguments, Thread at) {
  const View& image = arguments.image;
  if (!contains_chunk(image, at)) return;
  const bool has_bytes = arguments.rgb.texel_bytes == 3;
  const std::uint64_t address = row_address(arguments.rgb, at.y, at.z) + std::uint64_t{at.x} * 12;
  const std::uint32_t left = row_bytes(arguments.rgb) - at.x * 12;
  const auto head = static_cast<std::uint32_t>((0 - address) % 4);
  const Chunk rgba = load_chunk(image, at.x * chunk_bytes, at.y, at.z);
  std::uint64_t next = 0;
  if (head != 0 && left > 12) {
    // Linear memory may not be aligned to its texels.
    next = image.layout == Layout::linear
               ? load_chunk(image, (at.x + 1) * chunk_bytes, at.y, at.z).low
               : load_texel(image, (at.x + 1) * (has_bytes ? 4 : 1), at.y, at.z).low;
  }
  const auto two_pixels = [](std::uint64_t bytes) {
    return (bytes & 0xffffff) | (bytes >> 32 & 0xffffff) << 24;
  };
  const std::uint64_t second = two_pixels(rgba.high);
  Chunk rgb = has_bytes ? Chunk{two_pixels(rgba.low) | second << 48, second >> 16} : rgba;
  rgb.high = (rgb.high & 0xffffffff) | next << 32;
  if (at.x == 0) store_bytes(address, rgb, head);
  const Chunk own = join(rgb, {}, head);
  if (left - head < 12) return store_bytes(address + head, own, left - head);
  for (std::uint32_t byte = 0; byte < 12; byte += 4)
    store_word(address + head + byte, static_cast<std::uint32_t>(word_at(own, byte)));
}

#ifndef __CUDACC__
#define INTEROPBENCH_TWINS(Channel, Kind) twin<write_##Channel##_##Kind>(), twin<read_##Channel##_##Kind>(),
/// The CPU twin of each kernel that convert.cu exports.
inline constexpr std::array convert_twins{twin<AddAlpha>(), twin<DropAlpha>(), twin<WriteTexels>(),
                                          twin<ReadTexels>(), INTEROPBENCH_CHUNK_PAIRS(INTEROPBENCH_TWINS)};
#undef INTEROPBENCH_TWINS
#endif

}  // namespace interopbench
