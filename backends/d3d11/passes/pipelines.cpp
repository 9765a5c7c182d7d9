#include "d3d11/passes/pipelines.hpp"

#include <array>
#include <cstring>

namespace interopbench::d3d11 {
namespace {

/// A constant buffer is whole vectors of 16 bytes.
struct alignas(16) Constants {
  harness::PassConstants pass;
  std::uint32_t first_index;
  std::array<std::uint32_t, 3> unused = {};
};

}  // namespace

Pipelines::Pipelines(const Gpu& gpu) : gpu_(gpu) {
  const D3D11_BUFFER_DESC shape{sizeof(Constants), D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                                D3D11_CPU_ACCESS_WRITE};
  check(gpu.device->CreateBuffer(&shape, nullptr, &constants_), "CreateBuffer");
  ID3D11Buffer* constants = constants_.Get();
  gpu.context->VSSetConstantBuffers(0, 1, &constants);
  gpu.context->PSSetConstantBuffers(0, 1, &constants);
  gpu.context->CSSetConstantBuffers(0, 1, &constants);

  const D3D11_DEPTH_STENCILOP_DESC keep{D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP,
                                        D3D11_COMPARISON_ALWAYS};
  const D3D11_DEPTH_STENCIL_DESC desc{
      TRUE, D3D11_DEPTH_WRITE_MASK_ALL, D3D11_COMPARISON_ALWAYS, FALSE, 0, 0, keep, keep};
  ComPtr<ID3D11DepthStencilState> always_write_depth;
  check(gpu.device->CreateDepthStencilState(&desc, &always_write_depth), "CreateDepthStencilState");
  gpu.context->OMSetDepthStencilState(always_write_depth.Get(), 0);
}

Pipelines::Linked Pipelines::link(const Program& program) {
  ID3D11Device& device = *gpu_.device.Get();
  const std::string& first = bytecode_of(program.first);
  Linked linked;
  if (program.pixel.file == File::none) {
    check(device.CreateComputeShader(first.data(), first.size(), nullptr, &linked.compute),
          "CreateComputeShader");
    return linked;
  }
  const std::string& pixel = bytecode_of(program.pixel);
  check(device.CreateVertexShader(first.data(), first.size(), nullptr, &linked.vertex), "CreateVertexShader");
  check(device.CreatePixelShader(pixel.data(), pixel.size(), nullptr, &linked.pixel), "CreatePixelShader");
  if (program.vertex_format != DXGI_FORMAT_UNKNOWN) {
    const D3D11_INPUT_ELEMENT_DESC texel{"TEXCOORD", 0, program.vertex_format};
    check(device.CreateInputLayout(&texel, 1, first.data(), first.size(), &linked.layout),
          "CreateInputLayout");
  }
  return linked;
}

void Pipelines::bind(const Program& program) {
  auto known = programs_.find(program);
  if (known == programs_.end()) known = programs_.emplace(program, link(program)).first;
  const Linked& linked = known->second;
  ID3D11DeviceContext& context = *gpu_.context.Get();
  if (linked.compute) return context.CSSetShader(linked.compute.Get(), nullptr, 0);
  context.IASetPrimitiveTopology(program.first.file == File::fullscreen
                                     ? D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST
                                     : D3D11_PRIMITIVE_TOPOLOGY_POINTLIST);
  context.IASetInputLayout(linked.layout.Get());
  context.VSSetShader(linked.vertex.Get(), nullptr, 0);
  context.PSSetShader(linked.pixel.Get(), nullptr, 0);
}

void Pipelines::set_constants(const harness::PassConstants& constants, std::uint32_t first_index) {
  const Constants all{constants, first_index};
  D3D11_MAPPED_SUBRESOURCE mapped{};
  check(gpu_.context->Map(constants_.Get(), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped),
        "ID3D11DeviceContext::Map");
  std::memcpy(mapped.pData, &all, sizeof all);
  gpu_.context->Unmap(constants_.Get(), 0);
}

void Pipelines::dispatch(ID3D11ShaderResourceView* source, ID3D11UnorderedAccessView* target, Extent groups) {
  const auto bind_views = [this](ID3D11ShaderResourceView* read, ID3D11UnorderedAccessView* written) {
    gpu_.context->CSSetShaderResources(0, 1, &read);
    gpu_.context->CSSetUnorderedAccessViews(0, 1, &written, nullptr);
  };
  bind_views(source, target);
  gpu_.context->Dispatch(groups.width, groups.height, groups.depth);
  bind_views(nullptr, nullptr);
}

void Pipelines::set_target(ID3D11RenderTargetView* colour, ID3D11DepthStencilView* depth, Extent size) {
  gpu_.context->OMSetRenderTargets(colour != nullptr ? 1 : 0, &colour, depth);
  const D3D11_VIEWPORT viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
  gpu_.context->RSSetViewports(1, &viewport);
}

void Pipelines::set_vertices(ID3D11Buffer* buffer, Format format) {
  const UINT stride = info(format).texel_bytes;
  const UINT offset = 0;
  gpu_.context->IASetVertexBuffers(0, 1, &buffer, &stride, &offset);
}

void Pipelines::unbind_resources() {
  constexpr std::array<ID3D11ShaderResourceView*, 2> no_views{};
  set_vertices(nullptr, Format::rgba8);
  gpu_.context->PSSetShaderResources(0, 2, no_views.data());
  gpu_.context->OMSetRenderTargets(0, nullptr, nullptr);
}

}  // namespace interopbench::d3d11
