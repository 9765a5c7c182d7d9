#pragma once

// What the examples have in common: the picture, its check and the exit status.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "interopbench/cuda_device.hpp"
#include "interopbench/surface_desc.hpp"

namespace example {

using Pixel = std::array<std::uint8_t, 4>;

struct Rectangle {
  std::uint32_t x, y, width, height;
  Pixel colour;
};

inline constexpr std::uint32_t width = 333;
inline constexpr std::uint32_t height = 200;
inline constexpr interopbench::SurfaceDesc image_desc{.resource = interopbench::Resource::texture2d,
                                                      .format = interopbench::Format::rgba8,
                                                      .extent = {width, height, 1}};

inline constexpr std::uint32_t frames = 30;

/// Drawn in this order. It is lopsided and it moves, so that a flipped, shifted or stale result fails the
/// check.
constexpr std::array<Rectangle, 2> picture(std::uint32_t frame) {
  return {{{0, 0, width, height, {10, 40, 90, 255}}, {20 + 5 * frame, 30, 150, 60, {250, 160, 30, 200}}}};
}

[[nodiscard]] std::array<float, 4> to_floats(Pixel colour);

/// Throws unless every pixel is that frame's, with red, green and blue inverted.
void check_inverted(std::span<const Pixel> pixels, std::uint32_t frame, std::string_view route);

/// The exit status: 0, or 1 after printing what `body` threw.
int run(void (*body)());
/// The same on CUDA device 0. With no such device it says why and gives 77, which test runners take as a
/// skip.
int run_on_gpu(void (*body)(const interopbench::CudaDevice& gpu));

}  // namespace example
