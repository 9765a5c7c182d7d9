#pragma once

#include "interopbench/d3d11.hpp"

namespace interopbench::d3d11 {

/// d3d11/dxvk: on DXVK 3 or later under Linux, CUDA imports the Vulkan memory behind a resource, and two
/// timeline semaphores order the sides. The end of each use flushes the immediate context. The rules of
/// d3d11.hpp apply.
///
/// It is for measuring alone, and no part of the library: drawing on such a device has hung GPUs
/// (docs/dxvk.md).
[[nodiscard]] std::shared_ptr<Device> make_dxvk_device(ID3D11Device* device,
                                                       std::shared_ptr<StreamCompute> compute);

}  // namespace interopbench::d3d11
