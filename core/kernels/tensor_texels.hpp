#pragma once

// Tensors of any strides to and from images of any format, texel by texel.

#include "kernels/tensor_elements.hpp"

namespace interopbench {

/// Integers of 32 bits pass as they are.
INTEROPBENCH_HD std::uint32_t converted(Element to, Element from, std::uint64_t word, float factor,
                                        float offset) {
  return to == Element::int32 ? static_cast<std::uint32_t>(word)
                              : encode(to, fmaf(decode(from, word), factor, offset));
}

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

/// Each thread takes one texel in several rows, and loads them all before it stores any.
struct ReadTexels : TensorArguments {
  static constexpr std::string_view kernel_name = "interopbench_read_texels";
  static constexpr std::uint32_t rows = 4;
  /// A row's threads start less than this before it, so that each warp writes whole sectors of a plane. A
  /// thread's rows are this far apart, and so start alike.
  static constexpr std::uint32_t warp = 32;

  static Extent threads(Extent size) {
    return {size.width + warp - 1, (size.height + rows * warp - 1) / (rows * warp) * warp, size.depth};
  }

  /// `TexelBytes` is 0 where it is not known. Constants for the other two remove every branch on them.
  template <std::uint32_t TexelBytes>
  INTEROPBENCH_HD void convert(Thread thread, Element from, Element to) const {
    const std::uint32_t top = thread.y / warp * warp * rows + thread.y % warp;
    const std::uint64_t row = pixel(0, top, thread.z);
    const std::uint32_t x = thread.x - static_cast<std::uint32_t>(row) / bytes_of(to) % warp;
    if (x >= first.extent.width) return;
    View view = image(thread);
    if (TexelBytes != 0) view.texel_bytes = TexelBytes;
    const std::uint32_t last = view.extent.height - 1;
    Chunk texels[rows];
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < rows; ++i)
      texels[i] = load_texel(view, x, top + i * warp < last ? top + i * warp : last, slice(thread));
    std::uint64_t at = row + x * pixel_stride;
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < rows; ++i, at += row_stride * warp) {
      if (top + i * warp <= last) store_pixel(at, texels[i], from, to, TexelBytes == 0 && swaps);
    }
  }

  INTEROPBENCH_HD void store_pixel(std::uint64_t at, Chunk texel, Element from, Element to, bool swap) const {
    INTEROPBENCH_UNROLLED
    for (std::uint32_t c = 0; c < 4; ++c, at += channel_stride) {
      if (c >= channels) continue;
      const std::uint32_t word = converted(
          to, from, word_at(texel, (swap && c % 2 == 0 ? 2 - c : c) * bytes_of(from)), factor[c], offset[c]);
      if (bytes_of(to) == 4) store_word(at, word);
      if (bytes_of(to) == 2) store_word(at, static_cast<std::uint16_t>(word));
      if (bytes_of(to) == 1) store_word(at, static_cast<std::uint8_t>(word));
    }
  }
};

INTEROPBENCH_HD void run(const ReadTexels& arguments, Thread thread) {
  const Element from = arguments.channel;
  const Element to = arguments.element;
  const bool is_common = !arguments.swaps && arguments.first.texel_bytes == 4 * bytes_of(from) &&
                         (to == Element::half || to == Element::float32);
  if (is_common && from == Element::uint8) {
    to == Element::half ? arguments.convert<4>(thread, Element::uint8, Element::half)
                        : arguments.convert<4>(thread, Element::uint8, Element::float32);
  } else if (is_common && from == Element::half) {
    to == Element::half ? arguments.convert<8>(thread, Element::half, Element::half)
                        : arguments.convert<8>(thread, Element::half, Element::float32);
  } else {
    arguments.convert<0>(thread, from, to);
  }
}

}  // namespace interopbench
