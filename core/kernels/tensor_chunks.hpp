#pragma once

// Tensors to and from four-channel images, one chunk a thread. With halves these kernels are bound by their
// instructions, so each pair of types has its own: one for all would be a tenth slower.

#include "kernels/tensor_elements.hpp"

namespace interopbench {

// clang-format off
/// The image's channel and the tensor's element.
#define INTEROPBENCH_CHUNK_PAIRS(X) \
  X(uint8, uint8) X(uint8, half) X(uint8, bfloat16) X(uint8, float32) \
  X(half, half) X(half, bfloat16) X(half, float32) X(float32, half) X(float32, float32)
// clang-format on

template <Element Channel, Element Kind>
struct ChunkConversion : TensorArguments {
  static constexpr std::uint32_t pixels = 4 / bytes_of(Channel);
  using Texels = ElementRun<Channel, 4 * pixels>;
  using Plane = ElementRun<Kind, pixels>;
  /// By pixel, and then by the tensor's channel.
  using Values = float[pixels][4];

  template <std::uint32_t Channels>
  INTEROPBENCH_HD static void load_pixels(Values& values, std::uint64_t from) {
    ElementRun<Kind, Channels * pixels> elements;
    elements.load(from);
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < Channels * pixels; ++i)
      values[i / Channels][i % Channels] = elements.get(i);
  }

  /// Pixels after `last` repeat it. All loads start before any is used.
  template <bool IsAligned>
  INTEROPBENCH_HD void load_channels(Values& values, std::uint64_t from, std::uint32_t last) const {
    Plane planes[4];
    std::uint32_t elements[4][pixels] = {};
    INTEROPBENCH_UNROLLED
    for (std::uint32_t c = 0; c < 4; ++c, from += channel_stride) {
      if (IsAligned && c < channels) planes[c].load(from);
      INTEROPBENCH_UNROLLED
      for (std::uint32_t i = 0; i < pixels; ++i) {
        if (!IsAligned && c < channels)
          elements[c][i] = load_word<WordOf<bytes_of(Kind)>>(from + (i < last ? i : last) * pixel_stride);
      }
    }
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < 4 * pixels; ++i)
      values[i / 4][i % 4] = IsAligned ? planes[i % 4].get(i / 4) : decode(Kind, elements[i % 4][i / 4]);
  }

  INTEROPBENCH_HD void write(Thread at) const {
    if (!contains(first, {at.x * pixels, at.y, 0})) return;
    const std::uint64_t from = pixel(at.x * pixels, at.y, at.z);
    const std::uint32_t last = first.extent.width - 1 - at.x * pixels;
    Values values = {};
    if (runs == Runs::planes) {
      load_channels<true>(values, from, last);
    } else if (runs == Runs::three_channels) {
      load_pixels<3>(values, from);
    } else if (runs == Runs::four_channels) {
      load_pixels<4>(values, from);
    } else if (last + 1 >= pixels) {
      load_channels<false>(values, from, pixels - 1);
    } else {
      load_channels<false>(values, from, last);
    }
    Texels texels;
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < pixels; ++i) {
      const auto value = [&](std::uint32_t c) { return fmaf(values[i][c], factor[c], offset[c]); };
      texels.put(4 * i, swaps ? value(2) : value(0));
      texels.put(4 * i + 1, value(1));
      texels.put(4 * i + 2, swaps ? value(0) : value(2));
      texels.put(4 * i + 3, value(3));
    }
    const View to = image(at);
    if (last + 1 >= pixels && to.wide && to.layout != Layout::linear)
      return store_word(to, at.x * chunk_bytes, at.y, slice(at), texels.words[0]);
    store_chunk(to, at.x * chunk_bytes, at.y, slice(at), texels.words[0]);
  }

  [[nodiscard]] INTEROPBENCH_HD float element_of(const Texels& texels, std::uint32_t i,
                                                 std::uint32_t c) const {
    const float value = swaps && c % 2 == 0 ? texels.get(4 * i + 2 - c) : texels.get(4 * i + c);
    return fmaf(value, factor[c], offset[c]);
  }

  template <std::uint32_t Channels>
  INTEROPBENCH_HD void store_pixels(std::uint64_t to, const Texels& texels) const {
    ElementRun<Kind, Channels * pixels> elements;
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < Channels * pixels; ++i)
      elements.put(i, element_of(texels, i / Channels, i % Channels));
    elements.store(to);
  }

  INTEROPBENCH_HD void store_runs(std::uint64_t to, const Texels& texels) const {
    if (runs == Runs::three_channels) return store_pixels<3>(to, texels);
    if (runs == Runs::four_channels) return store_pixels<4>(to, texels);
    INTEROPBENCH_UNROLLED
    for (std::uint32_t c = 0; c < 4; ++c, to += channel_stride) {
      if (c >= channels) continue;
      Plane plane;
      INTEROPBENCH_UNROLLED
      for (std::uint32_t i = 0; i < pixels; ++i) plane.put(i, element_of(texels, i, c));
      plane.store(to);
    }
  }

  /// Only into runs, from a surface with wide access. Each thread takes two rows.
  INTEROPBENCH_HD void read(Thread at) const {
    const std::uint32_t y = 2 * at.y;
    if (!contains(first, {at.x * pixels, y, 0})) return;
    const View from = image(at);
    const bool both = y + 1 < from.extent.height;
    const Texels upper{{load_word<Chunk>(from, at.x * chunk_bytes, y, slice(at))}};
    const Texels lower{{load_word<Chunk>(from, at.x * chunk_bytes, both ? y + 1 : y, slice(at))}};
    const std::uint64_t to = pixel(at.x * pixels, y, at.z);
    store_runs(to, upper);
    if (both) store_runs(to + row_stride, lower);
  }
};

#define INTEROPBENCH_CHUNK_KERNEL(verb, Channel, Kind)                                            \
  struct verb##_##Channel##_##Kind : ChunkConversion<Element::Channel, Element::Kind> {           \
    static constexpr std::string_view kernel_name = "interopbench_" #verb "_" #Channel "_" #Kind; \
  };                                                                                              \
  INTEROPBENCH_HD void run(const verb##_##Channel##_##Kind& arguments, Thread at) { arguments.verb(at); }
#define INTEROPBENCH_CHUNK_KERNELS(Channel, Kind) \
  INTEROPBENCH_CHUNK_KERNEL(write, Channel, Kind) INTEROPBENCH_CHUNK_KERNEL(read, Channel, Kind)
INTEROPBENCH_CHUNK_PAIRS(INTEROPBENCH_CHUNK_KERNELS)
#undef INTEROPBENCH_CHUNK_KERNELS
#undef INTEROPBENCH_CHUNK_KERNEL

}  // namespace interopbench
