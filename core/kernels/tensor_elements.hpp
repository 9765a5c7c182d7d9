#pragma once

// How a tensor's elements and an image's channels are stored.

#include <cmath>

#include "interopbench/convert_kernels.hpp"
#include "interopbench/kernel/chunk_access.hpp"

namespace interopbench {

INTEROPBENCH_HD constexpr std::uint32_t bytes_of(Element element) {
  return element == Element::uint8 ? 1 : (element == Element::float32 || element == Element::int32 ? 4 : 2);
}

/// A normalised integer gives its code, and so `factor` holds its range.
INTEROPBENCH_HD float decode(Element element, std::uint64_t word) {
  const auto bits = static_cast<std::uint32_t>(word);
  if (element == Element::uint8) return static_cast<float>(bits & 0xffU);
  if (element == Element::uint16) return static_cast<float>(bits & 0xffffU);
  if (element == Element::half) return half_to_float(bits & 0xffffU);
  return same_bits<float>(element == Element::bfloat16 ? bits << 16 : bits);
}

/// A normalised integer takes a value from 0 to 1.
INTEROPBENCH_HD std::uint32_t encode(Element element, float value) {
  if (element == Element::uint8) return to_unorm(value, 255);
  if (element == Element::uint16) return to_unorm(value, 65535);
  if (element == Element::half) return float_to_half(value);
  const auto bits = same_bits<std::uint32_t>(value);
  if (element != Element::bfloat16) return bits;
  // To the nearest, and to even on a tie. The carry would turn a NaN into another number.
  return (bits & 0x7fffffffU) > 0x7f800000U ? 0x7fffU : (bits + 0x7fffU + (bits >> 16 & 1U)) >> 16;
}

template <std::uint32_t Bytes>
using WordOf = std::conditional_t<
    Bytes == 16, Chunk,
    std::conditional_t<Bytes == 8, std::uint64_t,
                       std::conditional_t<Bytes == 4, std::uint32_t,
                                          std::conditional_t<Bytes == 2, std::uint16_t, std::uint8_t>>>>;

/// The widest access that tiles so many bytes.
INTEROPBENCH_HD constexpr std::uint32_t word_bytes_for(std::uint32_t bytes) {
  return bytes % chunk_bytes == 0 ? chunk_bytes : bytes & (0 - bytes);
}

/// Neighbouring elements, at an address that is a multiple of `word_bytes`.
template <Element Kind, std::uint32_t Count>
struct ElementRun {
  static constexpr std::uint32_t word_bytes = word_bytes_for(Count * bytes_of(Kind));
  static constexpr std::uint32_t in_word = word_bytes / bytes_of(Kind);
  using Word = WordOf<word_bytes>;
  Chunk words[Count / in_word];

  INTEROPBENCH_HD void load(std::uint64_t address) {
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < Count / in_word; ++i)
      words[i] = Chunk{load_word<Word>(address + std::uint64_t{i} * word_bytes)};
  }
  INTEROPBENCH_HD void store(std::uint64_t address) const {
    INTEROPBENCH_UNROLLED
    for (std::uint32_t i = 0; i < Count / in_word; ++i) {
      if constexpr (word_bytes == chunk_bytes) {
        store_word(address + std::uint64_t{i} * word_bytes, words[i]);
      } else {
        store_word(address + std::uint64_t{i} * word_bytes, static_cast<Word>(words[i].low));
      }
    }
  }
  [[nodiscard]] INTEROPBENCH_HD float get(std::uint32_t index) const {
    return decode(Kind, word_at(words[index / in_word], index % in_word * bytes_of(Kind)));
  }
  /// Once for each index.
  INTEROPBENCH_HD void put(std::uint32_t index, float value) {
    put_word(words[index / in_word], index % in_word * bytes_of(Kind), encode(Kind, value));
  }
};

/// How the elements of a chunk's pixels lie, where they are aligned runs.
enum class Runs : std::uint8_t { none, planes, three_channels, four_channels };

/// The grid's depth counts images. Strides are in bytes, and wrap around where they are negative.
struct TensorArguments {
  static constexpr std::uint32_t most_images = 128;

  View first;
  std::uint64_t address;
  std::uint64_t image_stride, row_stride, pixel_stride, channel_stride;
  std::uint32_t channels;
  Element channel, element;
  Runs runs;
  bool swaps;  ///< Red and blue.
  /// For each of the tensor's channels, the result is its source times `factor`, plus `offset`.
  float factor[4];
  float offset[4];
  std::uint64_t handles[most_images];  ///< The images differ in nothing else. A volume has one.

  [[nodiscard]] INTEROPBENCH_HD std::uint32_t slice(Thread at) const {
    return first.extent.depth > 1 ? at.z : 0;
  }
  [[nodiscard]] INTEROPBENCH_HD View image(Thread at) const {
    View view = first;
    view.handle = handles[at.z - slice(at)];
    return view;
  }
  [[nodiscard]] INTEROPBENCH_HD std::uint64_t pixel(std::uint32_t x, std::uint32_t y, std::uint32_t z) const {
    return address + z * image_stride + y * row_stride + x * pixel_stride;
  }
};

}  // namespace interopbench
