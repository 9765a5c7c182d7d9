#pragma once

// Each thread takes one chunk of the image in two rows, and loads both before it stores either.

#include <array>
#include <cmath>

#include "interopbench/kernel/chunk_access.hpp"

namespace interopbench {

template <class Load, class Store>
INTEROPBENCH_HD void in_two_rows(const View& image, Thread thread, Load load, Store store) {
  const Thread upper{thread.x, thread.y * 2, thread.z};
  const Thread lower{thread.x, upper.y + 1, thread.z};
  if (!contains_chunk(image, upper)) return;
  const bool both = lower.y < image.extent.height;
  const auto first = load(upper);
  const auto second = both ? load(lower) : decltype(load(lower)){};
  store(upper, first);
  if (both) store(lower, second);
}

INTEROPBENCH_HD Chunk load_chunk(const View& image, Thread at) {
  return load_chunk(image, at.x * chunk_bytes, at.y, at.z);
}

/// A chunk of the image is 12 bytes of `rgb`: four pixels of bytes, or one of floats.
struct RgbArguments {
  View image;
  View rgb;
};

struct AddAlpha : RgbArguments {
  static constexpr std::string_view kernel_name = "interopbench_add_alpha";
};

INTEROPBENCH_HD void run(const AddAlpha& arguments, Thread thread) {
  const auto load = [&](Thread at) { return start_linear_load(arguments.rgb, at.x * 12, at.y, at.z); };
  in_two_rows(arguments.image, thread, load, [&](Thread at, const LinearLoad& loaded) {
    const Chunk rgb = loaded.get();
    const auto two_pixels = [](std::uint64_t bytes) {
      return (bytes & 0xffffff) | (bytes >> 24 & 0xffffff) << 32 | 0xff000000ff000000;
    };
    const Chunk rgba =
        arguments.rgb.texel_bytes == 3
            ? Chunk{two_pixels(rgb.low), two_pixels(rgb.low >> 48 | rgb.high << 16)}
            : Chunk{rgb.low, (rgb.high & 0xffffffff) | std::uint64_t{same_bits<std::uint32_t>(1.0F)} << 32};
    store_chunk(arguments.image, at.x * chunk_bytes, at.y, at.z, rgba);
  });
}

struct DropAlpha : RgbArguments {
  static constexpr std::string_view kernel_name = "interopbench_drop_alpha";
};

INTEROPBENCH_HD void run(const DropAlpha& arguments, Thread thread) {
  const auto load = [&](Thread at) { return load_chunk(arguments.image, at); };
  in_two_rows(arguments.image, thread, load, [&](Thread at, Chunk rgba) {
    const auto two_pixels = [](std::uint64_t bytes) {
      return (bytes & 0xffffff) | (bytes >> 32 & 0xffffff) << 24;
    };
    const std::uint64_t second = two_pixels(rgba.high);
    const Chunk rgb =
        arguments.rgb.texel_bytes == 3 ? Chunk{two_pixels(rgba.low) | second << 48, second >> 16} : rgba;
    const std::uint64_t address = row_address(arguments.rgb, at.y, at.z) + std::uint64_t{at.x} * 12;
    const std::uint32_t count = bytes_from(arguments.image, at.x * chunk_bytes) / 4 * 3;
    if (count < 12 || address % 4 != 0) return store_bytes(address, rgb, count);
    for (std::uint32_t byte = 0; byte < 12; byte += 4)
      store_word(address + byte, static_cast<std::uint32_t>(word_at(rgb, byte)));
  });
}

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

/// The elements of one plane that go with a chunk of the image.
template <std::uint32_t Channel, std::uint32_t Element>
struct PlaneRun {
  static constexpr std::uint32_t pixels = 4 / Channel;
  static constexpr std::uint32_t bytes = pixels * Element;
  std::uint64_t address;
  std::uint32_t count;

  INTEROPBENCH_HD PlaneRun(const TensorArguments& arguments, Thread at, std::uint32_t plane)
      : address(row_address(arguments.planes, at.y, plane) + std::uint64_t{at.x} * bytes),
        count(bytes_from(arguments.image, at.x * chunk_bytes) / (4 * Channel)) {}

  [[nodiscard]] INTEROPBENCH_HD bool is_one_word() const { return count == pixels && address % bytes == 0; }

  [[nodiscard]] INTEROPBENCH_HD Chunk load() const {
    if (is_one_word()) return Chunk{load_word<WordOf<bytes>>(address)};
    Chunk run;
    for (std::uint32_t i = 0; i < pixels; ++i) {
      if (i < count)
        put_word(run, i * Element, load_word<WordOf<Element>>(address + std::uint64_t{i} * Element));
    }
    return run;
  }

  INTEROPBENCH_HD void store(Chunk run) const {
    if constexpr (bytes == chunk_bytes) {
      if (is_one_word()) return store_word(address, run);
    } else {
      if (is_one_word()) return store_word(address, static_cast<WordOf<bytes>>(run.low));
    }
    for (std::uint32_t i = 0; i < pixels; ++i) {
      if (i < count)
        store_word(address + std::uint64_t{i} * Element,
                   static_cast<WordOf<Element>>(word_at(run, i * Element)));
    }
  }
};

struct ToTensor : TensorArguments {
  static constexpr std::string_view kernel_name = "interopbench_to_tensor";

  template <std::uint32_t Channel, std::uint32_t Element>
  INTEROPBENCH_HD void convert(Thread thread) const {
    const auto load = [this](Thread at) { return load_chunk(image, at); };
    in_two_rows(image, thread, load, [this](Thread at, Chunk texels) {
      for (std::uint32_t c = 0; c < 4; ++c) {
        if (c >= planes.extent.depth) return;
        Chunk run;
        for (std::uint32_t i = 0; i < 4 / Channel; ++i)
          put_value<Element>(run, i, fmaf(value_at<Channel>(texels, 4 * i + c), factor[c], offset[c]));
        PlaneRun<Channel, Element>(*this, at, c).store(run);
      }
    });
  }
};

struct FromTensor : TensorArguments {
  static constexpr std::string_view kernel_name = "interopbench_from_tensor";

  struct Runs {
    Chunk of_plane[4];
  };

  template <std::uint32_t Channel, std::uint32_t Element>
  INTEROPBENCH_HD void convert(Thread thread) const {
    const auto load = [this](Thread at) {
      Runs runs;
      for (std::uint32_t c = 0; c < 4; ++c) {
        if (c < planes.extent.depth) runs.of_plane[c] = PlaneRun<Channel, Element>(*this, at, c).load();
      }
      return runs;
    };
    in_two_rows(image, thread, load, [this](Thread at, const Runs& runs) {
      Chunk texels;
      for (std::uint32_t c = 0; c < 4; ++c) {
        for (std::uint32_t i = 0; i < 4 / Channel; ++i)
          put_value<Channel>(texels, 4 * i + c,
                             fmaf(value_at<Element>(runs.of_plane[c], i), factor[c], offset[c]));
      }
      store_chunk(image, at.x * chunk_bytes, at.y, 0, texels);
    });
  }
};

template <class Conversion>
  requires std::is_base_of_v<TensorArguments, Conversion>
INTEROPBENCH_HD void run(const Conversion& arguments, Thread thread) {
  const bool halves = arguments.planes.texel_bytes == 2;
  if (arguments.image.texel_bytes == 4) {
    halves ? arguments.template convert<1, 2>(thread) : arguments.template convert<1, 4>(thread);
  } else if (arguments.image.texel_bytes == 8) {
    halves ? arguments.template convert<2, 2>(thread) : arguments.template convert<2, 4>(thread);
  } else {
    halves ? arguments.template convert<4, 2>(thread) : arguments.template convert<4, 4>(thread);
  }
}

#ifndef __CUDACC__
/// The CPU twin of each kernel that convert.cu exports.
inline constexpr std::array convert_twins{twin<AddAlpha>(), twin<DropAlpha>(), twin<ToTensor>(),
                                          twin<FromTensor>()};
#endif

}  // namespace interopbench
