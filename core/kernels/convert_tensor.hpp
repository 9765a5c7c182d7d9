#pragma once

// `Channel` and `Element` are the bytes of an image's channel and of a tensor's element. With halves these
// kernels are bound by their instructions, so their common cases have no branch and little address
// arithmetic.

#include <array>
#include <cmath>

#include "interopbench/kernel/chunk_access.hpp"

namespace interopbench {

/// Going to the tensor, an element is a channel times `factor` plus `offset`; coming from it, the reverse is.
struct TensorArguments {
  View image;
  View planes;
  float factor[4];
  float offset[4];
};

/// Channel `index` of a chunk of channels of that size. A byte is not normalised.
template <std::uint32_t Bytes>
INTEROPBENCH_HD float value_at(Chunk chunk, std::uint32_t index) {
  const auto bits = static_cast<std::uint32_t>(word_at(chunk, index * Bytes));
  if constexpr (Bytes == 1) return static_cast<float>(bits & 0xffU);
  return Bytes == 2 ? half_to_float(bits & 0xffffU) : same_bits<float>(bits);
}

/// A byte takes a value from 0 to 1.
template <std::uint32_t Bytes>
INTEROPBENCH_HD void put_value(Chunk& chunk, std::uint32_t index, float value) {
  put_word(chunk, index * Bytes,
           Bytes == 1 ? to_unorm(value, 255)
                      : (Bytes == 2 ? float_to_half(value) : same_bits<std::uint32_t>(value)));
}

template <std::uint32_t Bytes>
using WordOf =
    std::conditional_t<Bytes == 16, Chunk,
                       std::conditional_t<Bytes == 8, std::uint64_t,
                                          std::conditional_t<Bytes == 4, std::uint32_t, std::uint16_t>>>;

/// The first `Pixels` of `texels`, as one word in each plane. `address` is in the first plane.
template <std::uint32_t Channel, std::uint32_t Element, std::uint32_t Pixels>
INTEROPBENCH_HD void store_planes(const TensorArguments& arguments, std::uint64_t address, Chunk texels) {
  INTEROPBENCH_UNROLLED
  for (std::uint32_t c = 0; c < 4; ++c, address += arguments.planes.slice_pitch) {
    if (c >= arguments.planes.extent.depth) continue;
    Chunk run;
    for (std::uint32_t i = 0; i < Pixels; ++i) {
      put_value<Element>(
          run, i, fmaf(value_at<Channel>(texels, 4 * i + c), arguments.factor[c], arguments.offset[c]));
    }
    store_word(address, static_cast<WordOf<Pixels * Element>>(run.low));
  }
}

/// Each thread takes one texel in several rows, and loads them all before it stores any.
struct ToTensor : TensorArguments {
  static constexpr std::string_view kernel_name = "interopbench_to_tensor";
  static constexpr std::uint32_t rows = 4;
  /// A row's threads start less than this before it, so that each warp writes whole sectors of memory. A
  /// thread's rows are this far apart, and so start alike.
  static constexpr std::uint32_t warp = 32;

  static Extent threads(Extent size) {
    return {size.width + warp - 1, (size.height + rows * warp - 1) / (rows * warp) * warp};
  }

  template <std::uint32_t Channel, std::uint32_t Element>
  INTEROPBENCH_HD void convert(Thread thread) const {
    const std::uint32_t top = thread.y / warp * warp * rows + thread.y % warp;
    const std::uint64_t row = row_address(planes, top, 0);
    const std::uint32_t x = thread.x - static_cast<std::uint32_t>(row) / Element % warp;
    if (x >= image.extent.width) return;
    const std::uint32_t last = image.extent.height - 1;
    Chunk texels[rows];
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < rows; ++i) {
      const std::uint32_t y = top + i * warp;
      texels[i] = Chunk{load_word<WordOf<4 * Channel>>(image, x * 4 * Channel, y < last ? y : last, 0)};
    }
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < rows; ++i) {
      const std::uint32_t along = x * Element;
      if (top + i * warp <= last)
        store_planes<Channel, Element, 1>(*this, row + along + planes.row_pitch * i * warp, texels[i]);
    }
  }
};

INTEROPBENCH_HD void run(const ToTensor& arguments, Thread thread) {
  const bool halves = arguments.planes.texel_bytes == 2;
  if (arguments.image.texel_bytes == 4) {
    halves ? arguments.convert<1, 2>(thread) : arguments.convert<1, 4>(thread);
  } else if (arguments.image.texel_bytes == 8) {
    halves ? arguments.convert<2, 2>(thread) : arguments.convert<2, 4>(thread);
  } else {
    halves ? arguments.convert<4, 2>(thread) : arguments.convert<4, 4>(thread);
  }
}

/// ToTensor for rgba8 and halves, a fifth faster. Each thread takes one whole chunk in two rows.
struct BytesToHalves : TensorArguments {
  static constexpr std::string_view kernel_name = "interopbench_bytes_to_halves";

  static bool suits(const TensorArguments& arguments) {
    const View& image = arguments.image;
    const View& planes = arguments.planes;
    return image.texel_bytes == 4 && image.layout != Layout::linear && image.wide &&
           image.extent.width % 4 == 0 && planes.texel_bytes == 2 &&
           (planes.handle | planes.row_pitch | planes.slice_pitch) % 8 == 0;
  }
};

INTEROPBENCH_HD void run(const BytesToHalves& arguments, Thread thread) {
  const View& image = arguments.image;
  const std::uint32_t y = 2 * thread.y;
  if (!contains(image, {4 * thread.x, y, 0})) return;
  const bool both = y + 1 < image.extent.height;
  const auto first = load_word<Chunk>(image, thread.x * chunk_bytes, y, 0);
  const auto second = load_word<Chunk>(image, thread.x * chunk_bytes, both ? y + 1 : y, 0);
  const std::uint32_t along = thread.x * 8;
  const std::uint64_t address = row_address(arguments.planes, y, 0) + along;
  store_planes<1, 2, 4>(arguments, address, first);
  if (both) store_planes<1, 2, 4>(arguments, address + arguments.planes.row_pitch, second);
}

inline constexpr std::array<std::string_view, 6> from_tensor_names{
    "interopbench_bytes_from_halves",  "interopbench_bytes_from_floats",  "interopbench_halves_from_halves",
    "interopbench_halves_from_floats", "interopbench_floats_from_halves", "interopbench_floats_from_floats"};

constexpr std::size_t from_tensor_index(std::size_t channel_bytes, std::size_t element_bytes) {
  return channel_bytes / 2 * 2 + element_bytes / 4;
}

/// Each thread writes one chunk. One kernel for all sizes would be a tenth slower.
template <std::uint32_t Channel, std::uint32_t Element>
struct FromTensor : TensorArguments {
  static constexpr std::string_view kernel_name = from_tensor_names[from_tensor_index(Channel, Element)];
  static constexpr std::uint32_t pixels = 4 / Channel;

  /// Pixels after `last` repeat it.
  [[nodiscard]] INTEROPBENCH_HD Chunk load(Thread at, std::uint32_t last) const {
    std::uint32_t elements[4][pixels];
    const std::uint32_t start = at.x * pixels * Element;
    std::uint64_t address = row_address(planes, at.y, 0) + start;
    INTEROPBENCH_UNROLLED
    for (std::uint32_t c = 0; c < 4; ++c, address += planes.slice_pitch) {
      for (std::uint32_t i = 0; i < pixels; ++i) {
        const std::uint64_t along = std::uint64_t{i < last ? i : last} * Element;
        elements[c][i] = c < planes.extent.depth ? load_word<WordOf<Element>>(address + along) : 0;
      }
    }
    Chunk texels;
    INTEROPBENCH_UNROLLED
    for (std::uint32_t c = 0; c < 4; ++c) {
      for (std::uint32_t i = 0; i < pixels; ++i)
        put_value<Channel>(texels, 4 * i + c,
                           fmaf(value_at<Element>({elements[c][i]}, 0), factor[c], offset[c]));
    }
    return texels;
  }
};
using BytesFromHalves = FromTensor<1, 2>;
using BytesFromFloats = FromTensor<1, 4>;
using HalvesFromHalves = FromTensor<2, 2>;
using HalvesFromFloats = FromTensor<2, 4>;
using FloatsFromHalves = FromTensor<4, 2>;
using FloatsFromFloats = FromTensor<4, 4>;

template <std::uint32_t Channel, std::uint32_t Element>
INTEROPBENCH_HD void run(const FromTensor<Channel, Element>& arguments, Thread at) {
  constexpr std::uint32_t pixels = 4 / Channel;
  const View& image = arguments.image;
  if (!contains(image, {at.x * pixels, at.y, 0})) return;
  const std::uint32_t last = image.extent.width - 1 - at.x * pixels;
  if (last + 1 >= pixels && image.wide && image.layout != Layout::linear)
    return store_word(image, at.x * chunk_bytes, at.y, 0, arguments.load(at, pixels - 1));
  store_chunk(image, at.x * chunk_bytes, at.y, 0, arguments.load(at, last));
}

}  // namespace interopbench
