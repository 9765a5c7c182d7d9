#pragma once

// What a user's program would have made for itself.

#include "d3d11/interop/errors.hpp"
#include "interopbench/surface_desc.hpp"

namespace interopbench::d3d11 {

inline constexpr SurfaceDesc users_desc{Resource::texture2d, Format::rgba8, {5, 3}};

inline D3D11_TEXTURE2D_DESC users_texture_desc() {
  return {5, 3, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}, D3D11_USAGE_DEFAULT, D3D11_BIND_RENDER_TARGET};
}

inline ComPtr<ID3D11Device> make_default_device() {
  ComPtr<ID3D11Device> device;
  check(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                          &device, nullptr, nullptr),
        "D3D11CreateDevice");
  return device;
}

inline ComPtr<ID3D11Texture2D> make_texture(const ComPtr<ID3D11Device>& device,
                                            const D3D11_TEXTURE2D_DESC& desc = users_texture_desc()) {
  ComPtr<ID3D11Texture2D> texture;
  check(device->CreateTexture2D(&desc, nullptr, &texture), "CreateTexture2D");
  return texture;
}

inline ULONG references(IUnknown* object) {
  object->AddRef();
  return object->Release();
}

}  // namespace interopbench::d3d11
