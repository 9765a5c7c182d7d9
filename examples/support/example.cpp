#include "support/example.hpp"

#include <cstdio>
#include <stdexcept>
#include <string>

namespace example {
namespace {

Pixel inverted_pixel(std::uint32_t x, std::uint32_t y, std::uint32_t frame) {
  Pixel pixel{};
  for (const Rectangle& shape : picture(frame)) {
    if (x >= shape.x && x < shape.x + shape.width && y >= shape.y && y < shape.y + shape.height) {
      pixel = shape.colour;
    }
  }
  for (std::uint8_t& channel : std::span(pixel).first(3)) channel = static_cast<std::uint8_t>(255 - channel);
  return pixel;
}

template <class Body>
int status_of(const Body& body) {
  try {
    body();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "failed: %s\n", error.what());
    return 1;
  }
}

}  // namespace

std::array<float, 4> to_floats(Pixel colour) {
  const auto channel = [colour](std::size_t index) { return static_cast<float>(colour[index]) / 255; };
  return {channel(0), channel(1), channel(2), channel(3)};
}

void check_inverted(std::span<const Pixel> pixels, std::uint32_t frame, std::string_view route) {
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      if (pixels[y * width + x] == inverted_pixel(x, y, frame)) continue;
      throw std::runtime_error(std::string(route) + ": wrong pixel at " + std::to_string(x) + ", " +
                               std::to_string(y) + " of frame " + std::to_string(frame));
    }
  }
  if (frame + 1 == frames)
    std::printf("%s: all pixels of %u frames are inverted\n", std::string(route).c_str(), frames);
}

int run(void (*body)()) { return status_of(body); }

int run_on_gpu(void (*body)(const interopbench::CudaDevice& gpu)) {
  const interopbench::CudaSystem cuda = interopbench::query_cuda();
  if (cuda.devices.empty()) {
    std::fprintf(stderr, "skipped: %s\n", cuda.problem.c_str());
    return 77;
  }
  return status_of([&] { body(cuda.devices.front()); });
}

}  // namespace example
