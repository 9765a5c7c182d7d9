#pragma once

#include "d3d11/interop/resource.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::d3d11 {

/// `gpu` must outlive the result.
[[nodiscard]] std::unique_ptr<harness::Timestamps> make_timestamps(const Gpu& gpu, std::uint32_t count);

}  // namespace interopbench::d3d11
