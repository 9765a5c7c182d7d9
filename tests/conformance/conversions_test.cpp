// ConvertKernels on each route's Compute, against plain loops on the host.

#include <algorithm>
#include <cstring>
#include <random>

#include "conformance/conformance.hpp"
#include "conformance/expect_error.hpp"
#include "interopbench/convert_kernels.hpp"
#include "interopbench/kernel/kernel.hpp"

namespace interopbench::conformance {
namespace {

constexpr std::size_t memory_bytes = 1U << 16;
constexpr std::byte unwritten{0xA5};

/// Host memory with a view at any address and pitch that are multiples of `step`.
struct Placed {
  Placed(Compute& compute, std::mt19937& random, Format format, Extent size, std::size_t step)
      : memory(compute.allocate_host({Resource::buffer, Format::r8, {memory_bytes}})),
        start(step * (random() % 9)) {
    const std::size_t pitch = std::size_t{size.width} * info(format).texel_bytes + step * (random() % 3);
    view = View::linear(reinterpret_cast<const void*>(memory->view().handle + start), format, size, pitch,
                        pitch * size.height + step * (random() % 3));
    std::fill_n(memory->host(), memory_bytes, unwritten);
  }

  [[nodiscard]] std::byte* at(std::size_t x, std::size_t y, std::size_t z = 0) const {
    return memory->host() + start + z * view.slice_pitch + y * view.row_pitch + x * view.texel_bytes;
  }

  [[nodiscard]] bool is_unwritten_around() const {
    std::vector<std::byte> bytes(memory->host(), memory->host() + memory_bytes);
    for (std::size_t row = 0; row < std::size_t{view.extent.height} * view.extent.depth; ++row) {
      std::fill_n(
          bytes.begin() + (at(0, row % view.extent.height, row / view.extent.height) - memory->host()),
          view.extent.width * view.texel_bytes, unwritten);
    }
    return std::count(bytes.begin(), bytes.end(), unwritten) == memory_bytes;
  }

  std::unique_ptr<Storage> memory;
  std::size_t start;
  View view;
};

Extent small_size(std::mt19937& random) {
  return {static_cast<std::uint32_t>(1 + random() % 70), static_cast<std::uint32_t>(1 + random() % 7)};
}

template <class Visit>
void for_each_pixel(Extent size, Visit visit) {
  for (std::size_t i = 0; i < size.texels(); ++i) visit(i % size.width, i / size.width);
}

/// Of that many bytes: normalised, half or float.
float channel_value(const std::byte* channel, std::size_t bytes) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, channel, bytes);
  if (bytes == 1) return static_cast<float>(bits) / 255;
  return bytes == 2 ? half_to_float(bits) : same_bits<float>(bits);
}

TEST_P(Route, AlphaIsAddedAndDroppedAtAnyWidthPitchAndAddress) {
  const auto graphics = open();
  Compute& compute = graphics->device().compute();
  CopyKernels copies(compute);
  ConvertKernels kernels(compute, copies);
  std::mt19937 random(3);
  for (int trial = 0; trial < 80; ++trial) {
    const Format packed = trial % 2 == 0 ? Format::rgb8_packed : Format::rgb32f;
    const std::size_t bytes = info(packed).texel_bytes;
    const Extent size = small_size(random);
    const Placed from(compute, random, packed, size, 1);
    const Placed back(compute, random, packed, size, 1);
    const Placed seen(compute, random, texture_format(packed), size, 1);
    std::generate_n(from.memory->host(), memory_bytes, [&] { return static_cast<std::byte>(random()); });
    const auto image = compute.allocate(
        {trial % 3 == 0 ? Resource::buffer : Resource::texture2d, texture_format(packed), size});
    compute.run_now([&] {
      kernels.add_alpha(image->view(), from.view);
      copies.copy(seen.view, image->view());
      kernels.drop_alpha(back.view, trial % 5 == 0 ? seen.view : image->view());
    });
    std::size_t wrong = 0;
    for_each_pixel(size, [&](std::size_t x, std::size_t y) {
      const bool is_right = std::memcmp(seen.at(x, y), from.at(x, y), bytes) == 0 &&
                            std::memcmp(back.at(x, y), from.at(x, y), bytes) == 0 &&
                            channel_value(seen.at(x, y) + bytes, bytes / 3) == 1;
      wrong += is_right ? 0 : 1;
    });
    ASSERT_EQ(wrong, 0U) << "trial " << trial;
    ASSERT_TRUE(back.is_unwritten_around()) << "trial " << trial;
  }
}

TEST_P(Route, ATensorHoldsTheScaledChannelsAndGivesThemBack) {
  const auto graphics = open();
  Compute& compute = graphics->device().compute();
  CopyKernels copies(compute);
  ConvertKernels kernels(compute, copies);
  std::mt19937 random(4);
  for (std::uint32_t trial = 0; trial < 96; ++trial) {
    const Format format = std::array{Format::rgba8, Format::rgba16f, Format::rgba32f}.at(trial % 3);
    const Format element = trial / 3 % 2 == 0 ? Format::r32f : Format::r16f;
    const std::size_t channel_bytes = info(format).texel_bytes / 4;
    const std::size_t element_bytes = info(element).texel_bytes;
    const std::uint32_t channels = 1 + trial / 6 % 4;
    // Bytes reach halves by a kernel of their own where all is aligned, and a thread's rows lie 32 apart.
    const bool is_aligned = trial / 24 % 2 == 0;
    Extent size = small_size(random);
    if (is_aligned) size.width = (size.width + 3) / 4 * 4;
    if (trial % 5 == 0) size = {is_aligned ? 4U : 5U, size.height + 130};
    const Placed from(compute, random, format, size, 1);
    const Placed back(compute, random, format, size, 1);
    const Placed planes(compute, random, element, {size.width, size.height, channels},
                        is_aligned ? 8 : element_bytes);
    for_each_pixel(size, [&](std::size_t x, std::size_t y) {
      for (std::size_t c = 0; c < 4; ++c) {
        const auto code = static_cast<std::uint32_t>(random() % 256);
        const float value = static_cast<float>(code) / 256;
        const std::uint32_t bits =
            channel_bytes == 1
                ? code
                : (channel_bytes == 2 ? float_to_half(value) : same_bits<std::uint32_t>(value));
        std::memcpy(from.at(x, y) + c * channel_bytes, &bits, channel_bytes);
      }
    });
    const Tensor tensor{planes.view, {4.4F, 2, -1, 1}, {-2.1F, -1, 0.5F, 0}};
    const auto image =
        compute.allocate({trial % 7 == 0 ? Resource::buffer : Resource::texture2d, format, size});
    compute.run_now([&] {
      copies.copy(image->view(), from.view);
      kernels.to_tensor(tensor, image->view(), format);
      kernels.from_tensor(image->view(), format, tensor);
      copies.copy(back.view, image->view());
    });
    const float tolerance = element_bytes == 2 ? 1.1e-3F : 1e-6F;
    for_each_pixel(size, [&](std::size_t x, std::size_t y) {
      for (std::size_t c = 0; c < 4; ++c) {
        const float value = channel_value(from.at(x, y) + c * channel_bytes, channel_bytes);
        const float returned = channel_value(back.at(x, y) + c * channel_bytes, channel_bytes);
        ASSERT_NEAR(returned, c < channels ? value : (c == 3 ? 1.0F : 0.0F), tolerance) << "trial " << trial;
        if (c >= channels) continue;
        ASSERT_NEAR(channel_value(planes.at(x, y, c), element_bytes),
                    value * tensor.scale.at(c) + tensor.bias.at(c), tolerance)
            << "trial " << trial;
      }
    });
    ASSERT_TRUE(planes.is_unwritten_around() && !HasFailure()) << "trial " << trial;
  }
}

TEST_P(Route, ABatchOfAnyStridesIsWrittenAndReadBack) {
  const auto graphics = open();
  Compute& compute = graphics->device().compute();
  CopyKernels copies(compute);
  ConvertKernels kernels(compute, copies);
  std::mt19937 random(5);
  for (std::uint32_t trial = 0; trial < 240; ++trial) {
    const Format format =
        std::array{Format::rgba8, Format::rgba16f, Format::rgba32f, Format::rg8, Format::bgra8}.at(trial % 5);
    const Element element =
        std::array{Element::uint8, Element::half, Element::bfloat16, Element::float32}.at(trial / 5 % 4);
    const std::size_t bytes = element == Element::uint8 ? 1 : (element == Element::float32 ? 4 : 2);
    const std::int64_t channels = std::max(info(format).channels - static_cast<int>(random() % 5) / 2, 1);
    const std::int64_t gap = random() % 3 == 0 ? 1 : 0;
    const Extent size{random() % 3 == 0 ? 7U : 8U, 3};
    StridedTensor tensor{nullptr,
                         element,
                         static_cast<std::uint32_t>(channels),
                         random() % 2 == 0 ? StridedTensor::Strides{256, 16 + gap, 1 + gap, 64}
                                           : StridedTensor::Strides{256, 48, channels + gap, 1},
                         random() % 2 == 0,
                         channels > 2 && random() % 2 == 0};
    const auto sent = compute.allocate_host({Resource::buffer, Format::r32f, {512}});
    const auto back = compute.allocate_host({Resource::buffer, Format::r32f, {512}});
    std::fill_n(sent->host(), 2048, unwritten);
    std::fill_n(back->host(), 2048, unwritten);
    std::vector<float> expected(2 * size.texels() * 4);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const std::size_t c = i % 4;
      const std::size_t y = i / 4 / size.width % 3;
      const std::size_t place =
          i - c + ((tensor.is_bgr != (format == Format::bgra8)) && c % 2 == 0 ? 2 - c : c);
      const auto code = static_cast<std::uint32_t>(random() % 2 * 255);
      expected[place] = c < tensor.channels ? static_cast<float>(code) / 255 : (c == 3 ? 1.0F : 0.0F);
      const std::array<std::uint32_t, 5> bits{code, 0, float_to_half(expected[place]),
                                              same_bits<std::uint32_t>(expected[place]) >> 16,
                                              same_bits<std::uint32_t>(expected[place])};
      const std::size_t at = i / 4 / size.texels() * 256 + (tensor.flips ? 2 - y : y) * tensor.strides.row +
                             i / 4 % size.width * tensor.strides.pixel + c * tensor.strides.channel;
      if (c < tensor.channels)
        std::memcpy(sent->host() + at * bytes, &bits.at(static_cast<std::size_t>(element)), bytes);
    }
    const std::array images{compute.allocate({Resource::texture2d, format, size}),
                            compute.allocate({Resource::texture2d, format, size})};
    const Placed seen(compute, random, format, {size.width, size.height, 2}, 16);
    compute.run_now([&] {
      const std::array views{images[0]->view(), images[1]->view()};
      tensor.data = reinterpret_cast<const void*>(sent->view().handle);
      kernels.write(views, format, tensor);
      tensor.data = reinterpret_cast<const void*>(back->view().handle);
      kernels.read(tensor, views, format);
      for (std::uint32_t n = 0; n < 2; ++n) copies.copy(seen.view.slice(n), views.at(n));
    });
    const std::size_t channel_bytes = info(format).bits[0] / 8;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (i % 4 >= info(format).channels) continue;
      ASSERT_EQ(channel_value(seen.at(i / 4 % size.width, i / 4 / size.width % 3, i / 4 / size.texels()) +
                                  i % 4 * channel_bytes,
                              channel_bytes),
                expected[i])
          << "trial " << trial;
    }
    ASSERT_TRUE(std::equal(sent->host(), sent->host() + 2048, back->host())) << "trial " << trial;
  }
}

TEST_P(Route, AConversionOfUnlikeViewsIsRefused) {
  const auto graphics = open();
  Compute& compute = graphics->device().compute();
  const CopyKernels copies(compute);
  ConvertKernels kernels(compute, copies);
  const auto image = compute.allocate({Resource::texture2d, Format::rgba8, {8, 8}});
  const auto floats = compute.allocate({Resource::buffer, Format::rgb32f, {8, 8}});
  const auto planes = compute.allocate({Resource::buffer, Format::r32f, {8, 8, 5}});
  const auto refuses = [](std::string_view words, auto call) {
    expect_error(words, [&] { return call(), 0; });
  };
  View shifted = floats->view();
  shifted.texel_bytes = 4;
  ++shifted.handle;
  refuses("aligned to a texel",
          [&] { kernels.to_tensor({planes->view().slice(0)}, shifted, Format::rgba8); });
  refuses("rgb8_packed and rgba8", [&] { kernels.add_alpha(image->view(), floats->view()); });
  refuses("1 to 4 channels", [&] { kernels.to_tensor({planes->view()}, image->view(), Format::rgba8); });
  refuses("no kernel converts rgb10a2",
          [&] { kernels.to_tensor({planes->view()}, image->view(), Format::rgb10a2); });
  refuses("scale of 0",
          [&] { kernels.from_tensor(image->view(), Format::rgba8, {planes->view().slice(0), {}}); });
}

}  // namespace
}  // namespace interopbench::conformance
