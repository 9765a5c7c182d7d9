#include "d3d11/passes/graphics_resource.hpp"

#include "d3d11/interop/formats.hpp"
#include "d3d11/passes/shaders.hpp"

namespace interopbench::d3d11 {

ID3D11ShaderResourceView* D3d11Resource::readable() {
  if (readable_) return readable_.Get();
  D3D11_SHADER_RESOURCE_VIEW_DESC view{dxgi_formats(is_depth() ? Format::r32f : desc().format).typed};
  if (desc().format == Format::d24s8) view.Format = DXGI_FORMAT_R24_UNORM_X8_TYPELESS;
  if (desc().resource == Resource::buffer) {
    view.Format = element_format(desc().format);
    view.ViewDimension = D3D11_SRV_DIMENSION_BUFFER;
    view.Buffer.NumElements = static_cast<UINT>(desc().extent.texels());
  } else if (desc().resource == Resource::texture2d) {
    view.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2D;
    view.Texture2D = {0, desc().levels};
  } else if (desc().resource == Resource::texture3d) {
    view.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE3D;
    view.Texture3D = {0, desc().levels};
  } else {
    view.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2DARRAY;
    view.Texture2DArray = {0, desc().levels, 0, desc().layers()};
  }
  check(gpu_.device->CreateShaderResourceView(resource(), &view, &readable_), "CreateShaderResourceView");
  return readable_.Get();
}

ID3D11ShaderResourceView* D3d11Resource::words() {
  if (words_) return words_.Get();
  D3D11_SHADER_RESOURCE_VIEW_DESC view{DXGI_FORMAT_R32_UINT, D3D11_SRV_DIMENSION_BUFFER};
  view.Buffer.NumElements = static_cast<UINT>(padded_bytes(desc()) / 4);
  check(gpu_.device->CreateShaderResourceView(resource(), &view, &words_), "CreateShaderResourceView");
  return words_.Get();
}

ID3D11UnorderedAccessView* D3d11Resource::writable() {
  if (writable_) return writable_.Get();
  D3D11_UNORDERED_ACCESS_VIEW_DESC view{element_format(desc().format), D3D11_UAV_DIMENSION_BUFFER};
  view.Buffer = {0, static_cast<UINT>(desc().extent.texels()), 0};
  check(gpu_.device->CreateUnorderedAccessView(resource(), &view, &writable_), "CreateUnorderedAccessView");
  return writable_.Get();
}

ID3D11RenderTargetView* D3d11Resource::colour_target(Part part) {
  if (is_depth()) return nullptr;
  ComPtr<ID3D11RenderTargetView>& target = colour_targets_[{part.layer, part.level}];
  if (target) return target.Get();
  D3D11_RENDER_TARGET_VIEW_DESC view{dxgi_formats(desc().format).typed};
  if (desc().resource == Resource::texture3d) {
    view.ViewDimension = D3D11_RTV_DIMENSION_TEXTURE3D;
    view.Texture3D = {part.level, part.layer, 1};
  } else {
    view.ViewDimension = D3D11_RTV_DIMENSION_TEXTURE2DARRAY;
    view.Texture2DArray = {part.level, part.layer, 1};
  }
  check(gpu_.device->CreateRenderTargetView(resource(), &view, &target), "CreateRenderTargetView");
  return target.Get();
}

ID3D11DepthStencilView* D3d11Resource::depth_target(Part part) {
  if (!is_depth()) return nullptr;
  ComPtr<ID3D11DepthStencilView>& target = depth_targets_[{part.layer, part.level}];
  if (target) return target.Get();
  D3D11_DEPTH_STENCIL_VIEW_DESC view{dxgi_formats(desc().format).typed, D3D11_DSV_DIMENSION_TEXTURE2DARRAY};
  view.Texture2DArray = {part.level, part.layer, 1};
  check(gpu_.device->CreateDepthStencilView(resource(), &view, &target), "CreateDepthStencilView");
  return target.Get();
}

}  // namespace interopbench::d3d11
