#pragma once

#include <dxgi1_2.h>

#include "d3d11/interop/resource.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::d3d11 {

/// `window_factory` is the one that the adapter came from, or null for no window.
[[nodiscard]] std::unique_ptr<harness::Graphics> make_graphics(Gpu gpu, std::shared_ptr<Device> device,
                                                               harness::Adapter adapter,
                                                               IDXGIFactory2* window_factory);

}  // namespace interopbench::d3d11
