#include "windows/stand_in/mirror.hpp"

#include <algorithm>
#include <cstring>

namespace interopbench::stand_in {
namespace {

using d3d11::ComPtr;
using d3d11::query;

[[noreturn]] void refuse() { throw Failure{cudaErrorInvalidValue}; }

void succeed(HRESULT result) {
  if (FAILED(result)) throw Failure{cudaErrorOperatingSystem};
}

/// The documented formats that the project has a name for.
cudaChannelFormatDesc channels_of(DXGI_FORMAT format) {
  constexpr cudaChannelFormatKind whole = cudaChannelFormatKindUnsigned;
  constexpr cudaChannelFormatKind with_sign = cudaChannelFormatKindSigned;
  constexpr cudaChannelFormatKind real = cudaChannelFormatKindFloat;
  switch (format) {
    case DXGI_FORMAT_R8_UNORM:
    case DXGI_FORMAT_R8_UINT: return {8, 0, 0, 0, whole};
    case DXGI_FORMAT_R8G8_UNORM:
    case DXGI_FORMAT_R8G8_UINT: return {8, 8, 0, 0, whole};
    case DXGI_FORMAT_R8G8B8A8_UNORM:
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB:
    case DXGI_FORMAT_R8G8B8A8_UINT:
    case DXGI_FORMAT_B8G8R8A8_UNORM: return {8, 8, 8, 8, whole};
    case DXGI_FORMAT_R16_UNORM: return {16, 0, 0, 0, whole};
    case DXGI_FORMAT_R16G16_UNORM: return {16, 16, 0, 0, whole};
    case DXGI_FORMAT_R16G16B16A16_UNORM: return {16, 16, 16, 16, whole};
    case DXGI_FORMAT_R16_FLOAT: return {16, 0, 0, 0, real};
    case DXGI_FORMAT_R16G16_FLOAT: return {16, 16, 0, 0, real};
    case DXGI_FORMAT_R16G16B16A16_FLOAT: return {16, 16, 16, 16, real};
    case DXGI_FORMAT_R32_UINT: return {32, 0, 0, 0, whole};
    case DXGI_FORMAT_R32G32_UINT: return {32, 32, 0, 0, whole};
    case DXGI_FORMAT_R32G32B32A32_UINT: return {32, 32, 32, 32, whole};
    case DXGI_FORMAT_R32_FLOAT: return {32, 0, 0, 0, real};
    case DXGI_FORMAT_R32G32_FLOAT: return {32, 32, 0, 0, real};
    case DXGI_FORMAT_R32G32B32A32_FLOAT: return {32, 32, 32, 32, real};
    case DXGI_FORMAT_R8G8B8A8_SNORM: return {8, 8, 8, 8, with_sign};
    case DXGI_FORMAT_R16_SNORM:
    case DXGI_FORMAT_R16_SINT: return {16, 0, 0, 0, with_sign};
    case DXGI_FORMAT_R16G16_SNORM: return {16, 16, 0, 0, with_sign};
    case DXGI_FORMAT_R32_SINT: return {32, 0, 0, 0, with_sign};
    case DXGI_FORMAT_R32G32B32A32_SINT: return {32, 32, 32, 32, with_sign};
    default: refuse();
  }
}

/// Gives the description of a copy of `object` that the CPU can read.
template <class Desc, class Object>
Desc staging_desc_of(const ComPtr<Object>& object) {
  Desc desc{};
  object->GetDesc(&desc);
  if ((desc.BindFlags & D3D11_BIND_DEPTH_STENCIL) != 0 || desc.Usage == D3D11_USAGE_STAGING) refuse();
  desc.Usage = D3D11_USAGE_STAGING;
  desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
  desc.BindFlags = desc.MiscFlags = 0;
  return desc;
}

}  // namespace

Mirror::Mirror(ID3D11Resource* resource) : resource_(resource) {
  ComPtr<ID3D11Device> device;
  resource->GetDevice(&device);
  device->GetImmediateContext(&context_);
  if (const auto buffer = query<ID3D11Buffer>(resource)) {
    const auto desc = staging_desc_of<D3D11_BUFFER_DESC>(buffer);
    is_buffer_ = true;
    extent_ = {desc.ByteWidth, 1, 0};
    ComPtr<ID3D11Buffer> staging;
    succeed(device->CreateBuffer(&desc, nullptr, &staging));
    staging_ = staging;
  } else if (const auto flat = query<ID3D11Texture2D>(resource)) {
    const auto desc = staging_desc_of<D3D11_TEXTURE2D_DESC>(flat);
    if (desc.SampleDesc.Count != 1) refuse();
    format_ = channels_of(desc.Format);
    extent_ = {desc.Width, desc.Height, 0};
    levels_ = desc.MipLevels;
    layers_ = desc.ArraySize;
    ComPtr<ID3D11Texture2D> staging;
    succeed(device->CreateTexture2D(&desc, nullptr, &staging));
    staging_ = staging;
  } else if (const auto volume = query<ID3D11Texture3D>(resource)) {
    const auto desc = staging_desc_of<D3D11_TEXTURE3D_DESC>(volume);
    format_ = channels_of(desc.Format);
    extent_ = {desc.Width, desc.Height, desc.Depth};
    levels_ = desc.MipLevels;
    ComPtr<ID3D11Texture3D> staging;
    succeed(device->CreateTexture3D(&desc, nullptr, &staging));
    staging_ = staging;
  } else {
    refuse();
  }
}

std::shared_ptr<Array> Mirror::make_array(unsigned subresource, unsigned flags) const {
  const auto shrink = [&](std::size_t side) {
    return side == 0 ? 0 : std::max<std::size_t>(side >> subresource % levels_, 1);
  };
  return std::make_shared<Array>(
      format_, cudaExtent{shrink(extent_.width), shrink(extent_.height), shrink(extent_.depth)}, flags);
}

void Mirror::read(unsigned subresource, Array& array) {
  context_->CopySubresourceRegion(staging_.Get(), subresource, 0, 0, 0, resource(), subresource, nullptr);
  D3D11_MAPPED_SUBRESOURCE mapped{};
  succeed(context_->Map(staging_.Get(), subresource, D3D11_MAP_READ, 0, &mapped));
  const View& view = array.view;
  for (std::size_t z = 0; z < view.extent.depth; ++z) {
    for (std::size_t y = 0; y < view.extent.height; ++y) {
      std::memcpy(&array.texels[z * view.slice_pitch + y * view.row_pitch],
                  static_cast<const std::byte*>(mapped.pData) + z * mapped.DepthPitch + y * mapped.RowPitch,
                  view.row_pitch);
    }
  }
  context_->Unmap(staging_.Get(), subresource);
}

void Mirror::write(unsigned subresource, const Array& array) {
  context_->UpdateSubresource(resource(), subresource, nullptr, array.texels.data(),
                              static_cast<UINT>(array.view.row_pitch),
                              static_cast<UINT>(array.view.slice_pitch));
}

}  // namespace interopbench::stand_in
