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

/// To the nearest, and to even on a tie. On a GPU, `value` must be a result of arithmetic, whose only NaN is
/// 0x7fffffff.
INTEROPBENCH_HD std::uint32_t to_bfloat16(float value) {
  constexpr std::int32_t nan = 0x7fff0000;
#ifndef __CUDA_ARCH__
  if (std::isnan(value)) return nan >> 16;
#endif
  // The carry would turn a larger NaN into another number.
  const auto given = same_bits<std::int32_t>(value);
  const auto bits = static_cast<std::uint32_t>(given < nan ? given : nan);
  return (bits + ((bits & 0x10000U) != 0 ? 0x8000U : 0x7fffU)) >> 16;
}

/// A normalised integer takes a value from 0 to 1.
INTEROPBENCH_HD std::uint32_t encode(Element element, float value) {
  if (element == Element::uint8) return to_unorm(value, 255);
  if (element == Element::uint16) return to_unorm(value, 65535);
  if (element == Element::half) return float_to_half(value);
  return element == Element::bfloat16 ? to_bfloat16(value) : same_bits<std::uint32_t>(value);
}

/// Integers of 32 bits pass as they are.
INTEROPBENCH_HD std::uint32_t converted(Element to, Element from, std::uint64_t word, float factor,
                                        float offset) {
  return to == Element::int32 ? static_cast<std::uint32_t>(word)
                              : encode(to, fmaf(decode(from, word), factor, offset));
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

/// In one access. The compiler splits a plain store of four floats, which is then up to eight times as slow.
template <class Word>
INTEROPBENCH_HD void store_whole(std::uint64_t address, Chunk chunk) {
#ifdef __CUDA_ARCH__
  const auto [x, y, z, w] = same_bits<uint4>(chunk);
  if constexpr (sizeof(Word) == 16) {
    asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(x), "r"(y), "r"(z), "r"(w));
    return;
  } else if constexpr (sizeof(Word) == 8) {
    asm volatile("st.global.v2.b32 [%0], {%1, %2};" ::"l"(address), "r"(x), "r"(y));
    return;
  }
#endif
  Word word;
  memcpy(&word, &chunk, sizeof word);
  store_word(address, word);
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
    for (std::uint32_t i = 0; i < Count / in_word; ++i)
      store_whole<Word>(address + std::uint64_t{i} * word_bytes, words[i]);
  }
  [[nodiscard]] INTEROPBENCH_HD std::uint32_t get(std::uint32_t index) const {
    return static_cast<WordOf<bytes_of(Kind)>>(
        word_at(words[index / in_word], index % in_word * bytes_of(Kind)));
  }
  /// Once for each index.
  INTEROPBENCH_HD void put(std::uint32_t index, std::uint32_t bits) {
    put_word(words[index / in_word], index % in_word * bytes_of(Kind), bits);
  }
};

/// How the elements of a chunk's pixels lie, where they are aligned runs and the image has wide access.
enum class Runs : std::uint8_t { none = 0, planes = 1, three_channels = 3, four_channels = 4 };

INTEROPBENCH_HD constexpr std::uint32_t channels_in(Runs runs) { return static_cast<std::uint32_t>(runs); }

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
