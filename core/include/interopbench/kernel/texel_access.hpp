#pragma once

// Reads and writes through a View, on the GPU and in the CPU twins. On the CPU, the handle of a surface is
// the address of a linear View of its memory, in which layers are slices.

#include <type_traits>

#include "interopbench/kernel/kernel.hpp"

namespace interopbench {

/// Up to 16 little-endian bytes: a texel, or a run of them.
struct alignas(16) Chunk {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

INTEROPBENCH_HD std::uint32_t row_bytes(const View& view) { return view.extent.width * view.texel_bytes; }

INTEROPBENCH_HD std::uint64_t row_address(const View& view, std::uint32_t y, std::uint32_t z) {
  return view.handle + z * view.slice_pitch + y * view.row_pitch;
}

#ifdef __CUDA_ARCH__
template <class Word>
using DeviceWord =
    std::conditional_t<sizeof(Word) == 16, uint4, std::conditional_t<sizeof(Word) == 8, uint2, Word>>;
#endif

/// On the GPU, `address` is a multiple of the word's size.
template <class Word>
INTEROPBENCH_HD Word load_word(std::uint64_t address) {
#ifdef __CUDA_ARCH__
  return same_bits<Word>(*reinterpret_cast<const DeviceWord<Word>*>(address));
#else
  Word word;
  std::memcpy(&word, reinterpret_cast<const void*>(address), sizeof word);
  return word;
#endif
}

template <class Word>
INTEROPBENCH_HD void store_word(std::uint64_t address, Word word) {
#ifdef __CUDA_ARCH__
  *reinterpret_cast<DeviceWord<Word>*>(address) = same_bits<DeviceWord<Word>>(word);
#else
  std::memcpy(reinterpret_cast<void*>(address), &word, sizeof word);
#endif
}

/// `at` counts bytes along the row and is a multiple of the word's size.
template <class Word>
INTEROPBENCH_HD Word load_word(const View& view, std::uint32_t at, std::uint32_t y, std::uint32_t z) {
  if (view.layout == Layout::linear) return load_word<Word>(row_address(view, y, z) + at);
#ifdef __CUDA_ARCH__
  DeviceWord<Word> word;
  if (view.layout == Layout::surface2d) {
    surf2Dread(&word, view.handle, at, y, cudaBoundaryModeZero);
  } else if (view.layout == Layout::surface3d) {
    surf3Dread(&word, view.handle, at, y, z, cudaBoundaryModeZero);
  } else {
    surf2DLayeredread(&word, view.handle, at, y, view.layer, cudaBoundaryModeZero);
  }
  return same_bits<Word>(word);
#else
  return load_word<Word>(row_address(*reinterpret_cast<const View*>(view.handle), y, z + view.layer) + at);
#endif
}

template <class Word>
INTEROPBENCH_HD void store_word(const View& view, std::uint32_t at, std::uint32_t y, std::uint32_t z,
                                Word word) {
  if (view.layout == Layout::linear) return store_word(row_address(view, y, z) + at, word);
#ifdef __CUDA_ARCH__
  const auto bits = same_bits<DeviceWord<Word>>(word);
  if (view.layout == Layout::surface2d) {
    surf2Dwrite(bits, view.handle, at, y, cudaBoundaryModeZero);
  } else if (view.layout == Layout::surface3d) {
    surf3Dwrite(bits, view.handle, at, y, z, cudaBoundaryModeZero);
  } else {
    surf2DLayeredwrite(bits, view.handle, at, y, view.layer, cudaBoundaryModeZero);
  }
#else
  store_word(row_address(*reinterpret_cast<const View*>(view.handle), y, z + view.layer) + at, word);
#endif
}

/// A texel of 3 or 12 bytes, channel by channel.
INTEROPBENCH_HD Chunk load_packed_rgb(std::uint64_t address, std::uint32_t bytes) {
  const auto byte = [address](std::uint64_t i) -> std::uint64_t {
    return load_word<std::uint8_t>(address + i);
  };
  const auto word = [address](std::uint64_t i) -> std::uint64_t {
    return load_word<std::uint32_t>(address + 4 * i);
  };
  return bytes == 3 ? Chunk{byte(0) | byte(1) << 8 | byte(2) << 16} : Chunk{word(0) | word(1) << 32, word(2)};
}

INTEROPBENCH_HD void store_packed_rgb(std::uint64_t address, std::uint32_t bytes, Chunk texel) {
  for (std::uint64_t i = 0; i < 3; ++i) {
    bytes == 3 ? store_word(address + i, static_cast<std::uint8_t>(texel.low >> (8 * i)))
               : store_word(address + 4 * i,
                            static_cast<std::uint32_t>(i == 2 ? texel.high : texel.low >> (32 * i)));
  }
}

/// One access as wide as the texel. Linear memory must be aligned to the texel's size, or to a channel's
/// where there are three.
INTEROPBENCH_HD Chunk load_texel(const View& view, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const std::uint32_t at = x * view.texel_bytes;
  if (view.texel_bytes == 4) return {load_word<std::uint32_t>(view, at, y, z)};
  if (view.texel_bytes == 8) return {load_word<std::uint64_t>(view, at, y, z)};
  if (view.texel_bytes == 1) return {load_word<std::uint8_t>(view, at, y, z)};
  if (view.texel_bytes == 2) return {load_word<std::uint16_t>(view, at, y, z)};
  if (view.texel_bytes != sizeof(Chunk))
    return load_packed_rgb(row_address(view, y, z) + at, view.texel_bytes);
  return load_word<Chunk>(view, at, y, z);
}

INTEROPBENCH_HD void store_texel(const View& view, std::uint32_t x, std::uint32_t y, std::uint32_t z,
                                 Chunk texel) {
  const std::uint32_t at = x * view.texel_bytes;
  if (view.texel_bytes == 4) return store_word(view, at, y, z, static_cast<std::uint32_t>(texel.low));
  if (view.texel_bytes == 8) return store_word(view, at, y, z, texel.low);
  if (view.texel_bytes == 1) return store_word(view, at, y, z, static_cast<std::uint8_t>(texel.low));
  if (view.texel_bytes == 2) return store_word(view, at, y, z, static_cast<std::uint16_t>(texel.low));
  if (view.texel_bytes != sizeof(Chunk))
    return store_packed_rgb(row_address(view, y, z) + at, view.texel_bytes, texel);
  store_word(view, at, y, z, texel);
}

INTEROPBENCH_HD bool contains(const View& view, Thread texel) {
  return texel.x < view.extent.width && texel.y < view.extent.height && texel.z < view.extent.depth;
}

}  // namespace interopbench
