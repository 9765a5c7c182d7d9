#include "d3d11/passes/checker.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace interopbench::d3d11 {
namespace {

using harness::PassConstants;
using TouchedIndices = std::array<std::uint32_t, harness::spot_texels>;

constexpr SurfaceDesc counters_desc{Resource::texture2d, Format::rgba32f};
constexpr std::uint32_t texels_per_draw = 1U << 18;

std::uint32_t index_of(const PassConstants& constants, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  return z * constants.slice_texels + y * constants.row_texels + x;
}

}  // namespace

Checker::Checker(const Gpu& gpu, Pipelines& pipeline)
    : gpu_(gpu),
      pipelines_(pipeline),
      counters_(gpu, make_object(gpu, counters_desc), counters_desc),
      counters_staging_(make_staging_object(gpu, counters_desc)),
      touched_indices_(gpu, sizeof(TouchedIndices), D3D11_BIND_INDEX_BUFFER) {
  D3D11_BLEND_DESC blend{};
  blend.RenderTarget[0] = {TRUE,
                           D3D11_BLEND_ONE,
                           D3D11_BLEND_ONE,
                           D3D11_BLEND_OP_ADD,
                           D3D11_BLEND_ONE,
                           D3D11_BLEND_ONE,
                           D3D11_BLEND_OP_ADD,
                           D3D11_COLOR_WRITE_ENABLE_ALL};
  check(gpu.device->CreateBlendState(&blend, &adding_), "CreateBlendState");

  std::vector<std::uint32_t> indices(texels_per_draw);
  std::iota(indices.rbegin(), indices.rend(), 0U);
  const D3D11_BUFFER_DESC desc{texels_per_draw * sizeof(std::uint32_t), D3D11_USAGE_IMMUTABLE,
                               D3D11_BIND_INDEX_BUFFER};
  const D3D11_SUBRESOURCE_DATA contents{indices.data()};
  check(gpu.device->CreateBuffer(&desc, &contents, &falling_indices_), "CreateBuffer");
  clear_counters();
}

void Checker::run(D3d11Resource& source, PassConstants constants) {
  const auto [width, height, depth] = constants.size;
  pipelines_.bind(program_for(harness::Pass::check, source.desc()));
  pipelines_.set_target(counters_.colour_target({}), nullptr, counters_desc.extent);
  if (source.desc().resource != Resource::buffer) {
    // An image's texels are numbered within what is checked of it.
    constants.row_texels = width;
    constants.slice_texels = width * height;
    ID3D11ShaderResourceView* view = source.readable();
    gpu_.context->VSSetShaderResources(0, 1, &view);
  }

  gpu_.context->OMSetBlendState(adding_.Get(), nullptr, D3D11_DEFAULT_SAMPLE_MASK);
  const std::uint32_t last_index = index_of(constants, width - 1, height - 1, depth - 1);
  if (constants.every_texel != 0) {
    sweep(source, constants, last_index);
  } else {
    touch(source, constants, last_index);
  }
  gpu_.context->OMSetBlendState(nullptr, nullptr, D3D11_DEFAULT_SAMPLE_MASK);
  pipelines_.unbind_resources();
}

void Checker::touch(D3d11Resource& source, const PassConstants& constants, std::uint32_t last_index) {
  const auto [width, height, depth] = constants.size;
  TouchedIndices indices{last_index, 0};
  for (std::uint32_t i = 2; i < indices.size(); ++i) {
    const std::uint32_t word = harness::pattern_word(constants.seed, i, 0, 0);
    indices.at(i) = index_of(constants, word % width, (word >> 8) % height, (word >> 16) % depth);
  }
  // The last texel counts the check, so it must be drawn only once.
  const auto count = std::remove(indices.begin() + 1, indices.end(), last_index) - indices.begin();
  touched_indices_.write(indices.data(), sizeof indices);
  gpu_.context->IASetIndexBuffer(touched_indices_.get(), DXGI_FORMAT_R32_UINT, 0);
  start_at(source, constants, {0, last_index});
  gpu_.context->DrawIndexed(static_cast<UINT>(count), 0, 0);
}

// Last texel first, against the writer's order, so that a write which has not finished is seen.
void Checker::sweep(D3d11Resource& source, const PassConstants& constants, std::uint32_t last_index) {
  gpu_.context->IASetIndexBuffer(falling_indices_.Get(), DXGI_FORMAT_R32_UINT, 0);
  for (std::uint32_t end = last_index + 1; end > 0;) {
    const std::uint32_t first = (end - 1) / texels_per_draw * texels_per_draw;
    start_at(source, constants, {first, last_index});
    gpu_.context->DrawIndexed(end - first, texels_per_draw - (end - first), 0);
    end = first;
  }
}

void Checker::start_at(D3d11Resource& source, const PassConstants& constants, Span span) {
  pipelines_.set_constants(constants, span);
  if (source.desc().resource == Resource::buffer) {
    pipelines_.set_vertices(source.buffer(), source.desc().format, span.first_index);
  }
}

harness::CheckCounters Checker::take_counters() {
  gpu_.context->CopyResource(counters_staging_.Get(), counters_.resource());
  D3D11_MAPPED_SUBRESOURCE mapped{};
  check(gpu_.context->Map(counters_staging_.Get(), 0, D3D11_MAP_READ, 0, &mapped),
        "ID3D11DeviceContext::Map");
  const auto* counts = static_cast<const float*>(mapped.pData);
  const harness::CheckCounters counters{static_cast<std::uint32_t>(counts[0]),
                                        static_cast<std::uint32_t>(counts[1])};
  gpu_.context->Unmap(counters_staging_.Get(), 0);
  clear_counters();
  return counters;
}

void Checker::clear_counters() {
  constexpr std::array<float, 4> zero{};
  gpu_.context->ClearRenderTargetView(counters_.colour_target({}), zero.data());
}

}  // namespace interopbench::d3d11
