#include "d3d11/passes/checker.hpp"

#include <array>
#include <numeric>

namespace interopbench::d3d11 {
namespace {

constexpr SurfaceDesc counters_desc{Resource::buffer, Format::r32ui, {1 + check_threads}};

}  // namespace

Checker::Checker(const Gpu& gpu, Pipelines& pipelines)
    : gpu_(gpu),
      pipelines_(pipelines),
      counters_(gpu, make_object(gpu, counters_desc), counters_desc),
      counters_staging_(make_staging_object(gpu, counters_desc)) {
  clear_counters();
}

void Checker::run(D3d11Resource& source, const harness::PassConstants& constants) {
  pipelines_.bind(program_for(harness::Pass::check, source.desc()));
  pipelines_.set_constants(constants);
  pipelines_.dispatch(source.desc().resource == Resource::buffer ? source.words() : source.readable(),
                      counters_.writable(), {constants.every_texel != 0 ? check_threads / check_group : 1});
}

harness::CheckCounters Checker::take_counters() {
  gpu_.context->CopyResource(counters_staging_.Get(), counters_.resource());
  D3D11_MAPPED_SUBRESOURCE mapped{};
  check(gpu_.context->Map(counters_staging_.Get(), 0, D3D11_MAP_READ, 0, &mapped),
        "ID3D11DeviceContext::Map");
  const auto* counts = static_cast<const std::uint32_t*>(mapped.pData);
  const harness::CheckCounters counters{counts[0],
                                        std::accumulate(counts + 1, counts + 1 + check_threads, 0U)};
  gpu_.context->Unmap(counters_staging_.Get(), 0);
  clear_counters();
  return counters;
}

void Checker::clear_counters() {
  constexpr std::array<UINT, 4> zero{};
  gpu_.context->ClearUnorderedAccessViewUint(counters_.writable(), zero.data());
}

}  // namespace interopbench::d3d11
