#pragma once

// Tensors to and from four-channel images. With bytes and halves these kernels are bound by their
// instructions, so each pair of types has its own: one for all would be a tenth slower.

#include "kernels/tensor_texels.hpp"

namespace interopbench {

// clang-format off
/// The image's channel and the tensor's element.
#define INTEROPBENCH_CHUNK_PAIRS(X) \
  X(uint8, uint8) X(uint8, half) X(uint8, bfloat16) X(uint8, float32) \
  X(half, half) X(half, bfloat16) X(half, float32) X(float32, half) X(float32, float32)
// clang-format on

/// What one thread reads.
struct Tile {
  std::uint32_t pixels, rows;
};

/// A thread reads 16 bytes of a row, or fewer where it would then store more than 16 side by side, which
/// halves the speed. Where it reads only 4, it takes more rows to keep enough loads in flight.
INTEROPBENCH_HD constexpr Tile tile_to_read(Element channel, Element element, Runs runs) {
  const bool run_is_wider = runs != Runs::planes && bytes_of(element) > bytes_of(channel);
  const std::uint32_t pixels = 4 / bytes_of(run_is_wider ? element : channel);
  return {pixels, pixels * bytes_of(channel) == 1 ? 4U : 2U};
}

/// A writing thread's rows lie this far apart. With neighbouring ones, a surface takes a quarter longer.
inline constexpr std::uint32_t band_rows = 8;

/// One row of narrow elements would leave too few loads in flight.
INTEROPBENCH_HD constexpr std::uint32_t rows_to_write(Element element) {
  return bytes_of(element) < 4 ? 2 : 1;
}

template <Element Channel, Element Kind>
struct ChunkConversion : TensorArguments {
  static constexpr std::uint32_t pixels = 4 / bytes_of(Channel);
  /// Arithmetic would cost a quarter of the speed, so scaled bytes go to the kernels for texels.
  static constexpr bool moves_bytes = Kind == Element::uint8;
  using Texels = ElementRun<Channel, 4 * pixels>;

  /// `source(pixel, channel)` gives the tensor's element, or 0 where it has none.
  template <class Elements>
  [[nodiscard]] INTEROPBENCH_HD Chunk texels_of(Elements source) const {
    Texels texels;
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < pixels; ++i) {
      const auto value = [&](std::uint32_t c) {
        if (moves_bytes) return c == 3 && channels < 4 ? 0xffU : source(i, c);
        return converted(Channel, Kind, source(i, c), factor[c], offset[c]);
      };
      texels.put(4 * i, swaps ? value(2) : value(0));
      texels.put(4 * i + 1, value(1));
      texels.put(4 * i + 2, swaps ? value(0) : value(2));
      texels.put(4 * i + 3, value(3));
    }
    return texels.words[0];
  }

  /// Pixels past the row's end repeat its last. All loads start before any is used.
  template <bool IsWhole>
  [[nodiscard]] INTEROPBENCH_HD Chunk gather(std::uint64_t from, std::uint32_t last) const {
    std::uint32_t elements[4][pixels] = {};
    INTEROPBENCH_UNROLLED
    for (std::uint32_t c = 0; c < 4; ++c, from += channel_stride) {
      INTEROPBENCH_UNROLLED
      for (std::uint32_t i = 0; i < pixels; ++i) {
        if (c < channels)
          elements[c][i] =
              load_word<WordOf<bytes_of(Kind)>>(from + (IsWhole || i < last ? i : last) * pixel_stride);
      }
    }
    return texels_of([&](std::uint32_t i, std::uint32_t c) { return elements[c][i]; });
  }

  INTEROPBENCH_HD void write_apart(Thread at) const {
    if (!contains(first, {at.x * pixels, at.y, 0})) return;
    const std::uint64_t from = pixel(at.x * pixels, at.y, at.z);
    const std::uint32_t last = first.extent.width - 1 - at.x * pixels;
    const View to = image(at);
    if (last + 1 >= pixels && to.wide && to.layout != Layout::linear)
      return store_word(to, at.x * chunk_bytes, at.y, slice(at), gather<true>(from, last));
    store_chunk(to, at.x * chunk_bytes, at.y, slice(at), gather<false>(from, last));
  }

  template <Runs Shape>
  INTEROPBENCH_HD void write_runs(Thread at) const {
    constexpr std::uint32_t in_run = channels_in(Shape);
    constexpr std::uint32_t planes = in_run == 1 ? 4 : 1;
    constexpr std::uint32_t rows = rows_to_write(Kind);
    const std::uint32_t top = at.y / band_rows * band_rows * rows + at.y % band_rows;
    if (!contains(first, {at.x * pixels, top, 0})) return;
    const auto has = [&](std::uint32_t row) {
      return row == 0 || top + row * band_rows < first.extent.height;
    };
    ElementRun<Kind, in_run * pixels> loaded[rows][planes];
    std::uint64_t from = pixel(at.x * pixels, top, at.z);
    INTEROPBENCH_UNROLLED
    for (std::uint32_t row = 0; row < rows; ++row, from += band_rows * row_stride) {
      INTEROPBENCH_UNROLLED
      for (std::uint32_t plane = 0; plane < planes; ++plane) {
        if ((plane == 0 || plane < channels) && has(row))
          loaded[row][plane].load(from + plane * channel_stride);
      }
    }
    const View to = image(at);
    INTEROPBENCH_UNROLLED
    for (std::uint32_t row = 0; row < rows; ++row) {
      const Chunk texels = texels_of([&](std::uint32_t i, std::uint32_t c) {
        if (in_run == 1) return loaded[row][c % planes].get(i);
        return c < in_run ? loaded[row][0].get(i * in_run + c) : 0;
      });
      if (has(row)) store_word(to, at.x * chunk_bytes, top + row * band_rows, slice(at), texels);
    }
  }

  INTEROPBENCH_HD void write(Thread at) const {
    if (runs == Runs::planes) return write_runs<Runs::planes>(at);
    if (runs == Runs::three_channels) return write_runs<Runs::three_channels>(at);
    if (runs == Runs::four_channels) return write_runs<Runs::four_channels>(at);
    write_apart(at);
  }

  [[nodiscard]] INTEROPBENCH_HD std::uint32_t element_of(const Texels& texels, std::uint32_t i,
                                                         std::uint32_t c) const {
    const std::uint32_t bits = swaps && c % 2 == 0 ? texels.get(4 * i + 2 - c) : texels.get(4 * i + c);
    return moves_bytes ? bits : converted(Kind, Channel, bits, factor[c], offset[c]);
  }

  template <std::uint32_t InRun, std::uint32_t Pixels>
  INTEROPBENCH_HD void store_runs(std::uint64_t to, const Texels& texels) const {
    INTEROPBENCH_UNROLLED
    for (std::uint32_t plane = 0; plane < (InRun == 1 ? 4 : 1); ++plane, to += channel_stride) {
      if (plane >= channels) break;
      ElementRun<Kind, InRun * Pixels> elements;
      INTEROPBENCH_UNROLLED
      for (std::uint32_t i = 0; i < InRun * Pixels; ++i)
        elements.put(i, element_of(texels, i / InRun, plane + i % InRun));
      elements.store(to);
    }
  }

  template <Runs Shape>
  INTEROPBENCH_HD void read_runs(Thread at) const {
    constexpr Tile tile = tile_to_read(Channel, Kind, Shape);
    constexpr std::uint32_t bytes = 4 * bytes_of(Channel) * tile.pixels;
    const std::uint32_t top = tile.rows * at.y;
    if (!contains(first, {at.x * tile.pixels, top, 0})) return;
    const View from = image(at);
    const std::uint32_t last = from.extent.height - 1;
    Texels rows[tile.rows];
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < tile.rows; ++i) {
      rows[i].words[0] =
          Chunk{load_word<WordOf<bytes>>(from, at.x * bytes, top + i < last ? top + i : last, slice(at))};
    }
    std::uint64_t to = pixel(at.x * tile.pixels, top, at.z);
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < tile.rows; ++i, to += row_stride) {
      if (top + i <= last) store_runs<channels_in(Shape), tile.pixels>(to, rows[i]);
    }
  }

  INTEROPBENCH_HD void read(Thread at) const {
    if (runs == Runs::planes) return read_runs<Runs::planes>(at);
    if (runs == Runs::three_channels) return read_runs<Runs::three_channels>(at);
    if (runs == Runs::four_channels) return read_runs<Runs::four_channels>(at);
    read_texels(*this, at, 4 * bytes_of(Channel), Channel, Kind);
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
