#pragma once

// Sharing between Direct3D 11 and CUDA. No Windows header is included and no Direct3D library is linked.
//
// Ownership: a device holds a COM reference to your ID3D11Device, and a surface holds one to its resource, so
// you may release yours at any time.
//
// Threads: calls on a device, its surfaces and its scopes, their destructors included, use the immediate
// context. No other thread may use that context meanwhile. Your pipeline state is left as it was. Commands
// that a deferred context recorded belong to the use in which they are executed.

#include <memory>

#include "interopbench/device.hpp"

struct ID3D11Device;
struct ID3D11Resource;

namespace interopbench::d3d11 {

/// d3d11/register: cudaGraphicsD3D11RegisterResource, with map and unmap. `device` must be on the GPU of
/// `compute`: create it on the adapter whose LUID is CudaDevice::luid.
[[nodiscard]] std::shared_ptr<Device> make_register_device(ID3D11Device* device,
                                                           std::shared_ptr<StreamCompute> compute);

/// d3d11/staged: a copy through host memory, which works with any adapter.
[[nodiscard]] std::shared_ptr<Device> make_staged_device(ID3D11Device* device,
                                                         std::shared_ptr<StreamCompute> compute);

/// Shares a buffer or texture of yours on one of those two devices. It has D3D11_USAGE_DEFAULT and one sample
/// a texel, and a `desc` that does not match it is refused. CUDA cannot register a swap chain's back buffer,
/// and may refuse a typeless texture: share a typed texture, and copy to or from that.
[[nodiscard]] Surface adopt(Device& device, ID3D11Resource* resource, const SurfaceDesc& desc);

/// Adds no reference. A texture that Device::create made can be a shader resource and a render target; a d32f
/// one is DXGI_FORMAT_R32_TYPELESS and a depth target. Such a buffer can be a vertex buffer, a shader
/// resource and, from feature level 11_0, an unordered-access resource.
[[nodiscard]] inline ID3D11Resource* resource_of(const SharedSurface& surface) noexcept {
  return reinterpret_cast<ID3D11Resource*>(surface.native_handle());
}

}  // namespace interopbench::d3d11
