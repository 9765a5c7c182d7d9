#include "d3d11/passes/pipelines.hpp"

#include <array>
#include <cstring>

namespace interopbench::d3d11 {
namespace {

/// A constant buffer is whole vectors of 16 bytes.
struct alignas(16) Constants {
  harness::PassConstants pass;
  Span span;
  std::array<std::uint32_t, 2> unused = {};
};

}  // namespace

DynamicBuffer::DynamicBuffer(const Gpu& gpu, UINT bytes, D3D11_BIND_FLAG bind) : gpu_(gpu) {
  const D3D11_BUFFER_DESC desc{bytes, D3D11_USAGE_DYNAMIC, static_cast<UINT>(bind), D3D11_CPU_ACCESS_WRITE};
  check(gpu.device->CreateBuffer(&desc, nullptr, &buffer_), "CreateBuffer");
}

void DynamicBuffer::write(const void* data, std::size_t bytes) {
  D3D11_MAPPED_SUBRESOURCE mapped{};
  check(gpu_.context->Map(get(), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped), "ID3D11DeviceContext::Map");
  std::memcpy(mapped.pData, data, bytes);
  gpu_.context->Unmap(get(), 0);
}

Pipelines::Pipelines(const Gpu& gpu)
    : gpu_(gpu), constants_(gpu, sizeof(Constants), D3D11_BIND_CONSTANT_BUFFER) {
  ID3D11Buffer* constants = constants_.get();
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

const Compiled& Pipelines::compiled(Shader shader) {
  auto known = shaders_.find(shader);
  if (known == shaders_.end()) known = shaders_.emplace(shader, compile(shader)).first;
  return known->second;
}

Refusal Pipelines::why_not(const Program& program) {
  for (const Shader shader : {program.first, program.pixel}) {
    if (shader.file != File::none && !compiled(shader).code) return compiled(shader).problem;
  }
  return {};
}

Pipelines::Linked Pipelines::link(const Program& program) {
  if (const Refusal refusal = why_not(program)) throw Error(ErrorKind::unsupported, *refusal);
  ID3D11Device& device = *gpu_.device.Get();
  ID3DBlob& first = *compiled(program.first).code.Get();
  Linked linked;
  if (program.pixel.file == File::none) {
    check(
        device.CreateComputeShader(first.GetBufferPointer(), first.GetBufferSize(), nullptr, &linked.compute),
        "CreateComputeShader");
    return linked;
  }
  ID3DBlob& pixel = *compiled(program.pixel).code.Get();
  check(device.CreateVertexShader(first.GetBufferPointer(), first.GetBufferSize(), nullptr, &linked.vertex),
        "CreateVertexShader");
  check(device.CreatePixelShader(pixel.GetBufferPointer(), pixel.GetBufferSize(), nullptr, &linked.pixel),
        "CreatePixelShader");
  if (program.vertex_format != DXGI_FORMAT_UNKNOWN) {
    const D3D11_INPUT_ELEMENT_DESC texel{"TEXCOORD", 0, program.vertex_format};
    check(
        device.CreateInputLayout(&texel, 1, first.GetBufferPointer(), first.GetBufferSize(), &linked.layout),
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

void Pipelines::set_constants(const harness::PassConstants& constants, Span span) {
  const Constants all{constants, span};
  constants_.write(&all, sizeof all);
}

void Pipelines::set_target(ID3D11RenderTargetView* colour, ID3D11DepthStencilView* depth, Extent size) {
  gpu_.context->OMSetRenderTargets(colour != nullptr ? 1 : 0, &colour, depth);
  const D3D11_VIEWPORT viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
  gpu_.context->RSSetViewports(1, &viewport);
}

void Pipelines::set_vertices(ID3D11Buffer* buffer, Format format, std::uint32_t first_index) {
  // APIs and drivers disagree on whether SV_VertexID counts a draw's first vertex, so the offset is here.
  const UINT stride = info(format).texel_bytes;
  const UINT offset = first_index * stride;
  gpu_.context->IASetVertexBuffers(0, 1, &buffer, &stride, &offset);
}

void Pipelines::unbind_resources() {
  constexpr std::array<ID3D11ShaderResourceView*, 2> no_views{};
  ID3D11UnorderedAccessView* no_target = nullptr;
  ID3D11DeviceContext& context = *gpu_.context.Get();
  set_vertices(nullptr, Format::rgba8, 0);
  context.VSSetShaderResources(0, 1, no_views.data());
  context.PSSetShaderResources(0, 2, no_views.data());
  context.CSSetShaderResources(0, 1, no_views.data());
  context.CSSetUnorderedAccessViews(0, 1, &no_target, nullptr);
  context.OMSetRenderTargets(0, nullptr, nullptr);
}

}  // namespace interopbench::d3d11
