#pragma once

// Between Python's arrays and acquired surfaces. A wrong array raises TypeError or ValueError.

#include <nanobind/ndarray.h>

#include "sharing.hpp"

namespace interopbench::python {

struct Conversion {
  std::string layout;
  bool flips;
  bool is_bgr;
  std::vector<float> scale;  ///< One for all channels, or one for each.
  std::vector<float> bias;
};

enum class Direction : std::uint8_t { to_surfaces, from_surfaces };

/// `object` is a DLPack capsule, or anything that gives one or has the buffer protocol.
void convert(Sharing& sharing, const Sharing::Ids& images, nanobind::handle object, Direction direction,
             const Conversion& conversion);
void copy(Sharing& sharing, Sharing::Id buffer, nanobind::handle object, Direction direction);

/// The start of the buffer, with no copy. What is made from it keeps `owner` alive.
[[nodiscard]] nanobind::ndarray<nanobind::array_api> export_buffer(Sharing& sharing, Sharing::Id buffer,
                                                                   nanobind::dlpack::dtype dtype,
                                                                   const std::vector<std::size_t>& shape,
                                                                   nanobind::handle owner);

}  // namespace interopbench::python
