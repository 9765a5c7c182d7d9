#pragma once

// Tensors of any strides to and from images of any format, texel by texel.

#include "kernels/tensor_elements.hpp"

namespace interopbench {

struct WriteTexels : TensorArguments {
  static constexpr std::string_view kernel_name = "interopbench_write_texels";
};

INTEROPBENCH_HD void run(const WriteTexels& arguments, Thread at) {
  if (!contains(arguments.first, {at.x, at.y, 0})) return;
  const std::uint32_t bytes = bytes_of(arguments.element);
  std::uint64_t address = arguments.pixel(at.x, at.y, at.z);
  Chunk texel;
  INTEROPBENCH_UNROLLED
  for (std::uint32_t c = 0; c < 4; ++c, address += arguments.channel_stride) {
    std::uint32_t word = arguments.channel == Element::int32 && c == 3 ? 1 : 0;
    if (c < arguments.channels)
      word = bytes == 4 ? load_word<std::uint32_t>(address)
                        : (bytes == 2 ? load_word<std::uint16_t>(address) : load_word<std::uint8_t>(address));
    put_word(texel, (arguments.swaps && c % 2 == 0 ? 2 - c : c) * bytes_of(arguments.channel),
             converted(arguments.channel, arguments.element, word, arguments.factor[c], arguments.offset[c]));
  }
  store_texel(arguments.image(at), at.x, at.y, arguments.slice(at), texel);
}

struct ReadTexels : TensorArguments {
  static constexpr std::string_view kernel_name = "interopbench_read_texels";
  static constexpr std::uint32_t rows = 4;
  /// A row's threads start less than this before it, so that each warp writes whole sectors of a plane. A
  /// thread's rows are this far apart, and so start alike.
  static constexpr std::uint32_t warp = 32;

  static Extent threads(Extent size) {
    return {size.width + warp - 1, (size.height + rows * warp - 1) / (rows * warp) * warp, size.depth};
  }
};

/// Each thread takes one texel in several rows, and loads them all before it stores any. Constants for the
/// last three arguments remove every branch on them.
INTEROPBENCH_HD void read_texels(const TensorArguments& arguments, Thread thread, std::uint32_t texel_bytes,
                                 Element from, Element to) {
  constexpr std::uint32_t rows = ReadTexels::rows;
  constexpr std::uint32_t warp = ReadTexels::warp;
  const std::uint32_t top = thread.y / warp * warp * rows + thread.y % warp;
  const std::uint64_t row = arguments.pixel(0, top, thread.z);
  const std::uint32_t x = thread.x - static_cast<std::uint32_t>(row) / bytes_of(to) % warp;
  if (x >= arguments.first.extent.width) return;
  View view = arguments.image(thread);
  view.texel_bytes = static_cast<std::uint8_t>(texel_bytes);
  const std::uint32_t last = view.extent.height - 1;
  Chunk texels[rows];
  INTEROPBENCH_UNROLLED
  for (std::uint32_t i = 0; i < rows; ++i)
    texels[i] = load_texel(view, x, top + i * warp < last ? top + i * warp : last, arguments.slice(thread));
  std::uint64_t plane = row + x * arguments.pixel_stride;
  INTEROPBENCH_UNROLLED
  for (std::uint32_t c = 0; c < 4; ++c, plane += arguments.channel_stride) {
    if (c >= arguments.channels) break;
    const std::uint32_t byte = (arguments.swaps && c % 2 == 0 ? 2 - c : c) * bytes_of(from);
    std::uint64_t at = plane;
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < rows; ++i, at += arguments.row_stride * warp) {
      const std::uint32_t word =
          converted(to, from, word_at(texels[i], byte), arguments.factor[c], arguments.offset[c]);
      if (top + i * warp > last) continue;
      if (bytes_of(to) == 4) store_word(at, word);
      if (bytes_of(to) == 2) store_word(at, static_cast<std::uint16_t>(word));
      if (bytes_of(to) == 1) store_word(at, static_cast<std::uint8_t>(word));
    }
  }
}

INTEROPBENCH_HD void run(const ReadTexels& arguments, Thread thread) {
  read_texels(arguments, thread, arguments.first.texel_bytes, arguments.channel, arguments.element);
}

}  // namespace interopbench
