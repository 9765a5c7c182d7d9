#include "d3d11/passes/timestamps.hpp"

namespace interopbench::d3d11 {
namespace {

class TimestampQueries final : public harness::Timestamps {
 public:
  TimestampQueries(const Gpu& gpu, std::uint32_t count)
      : gpu_(gpu), disjoint_(make_query(D3D11_QUERY_TIMESTAMP_DISJOINT)) {
    while (queries_.size() < count) queries_.push_back(make_query(D3D11_QUERY_TIMESTAMP));
    gpu.context->Begin(disjoint_.Get());
  }

  void write(std::uint32_t index) override { gpu_.context->End(queries_.at(index).Get()); }

  std::vector<std::uint64_t> read(std::uint32_t count) override {
    gpu_.context->End(disjoint_.Get());
    // Mesa's software driver deadlocks if a query is read during a submit.
    Event submitted(gpu_);
    submitted.record();
    submitted.wait();
    const auto clock = result_of<D3D11_QUERY_DATA_TIMESTAMP_DISJOINT>(disjoint_.Get());
    std::vector<std::uint64_t> nanoseconds;
    for (std::uint32_t i = 0; clock.Disjoint == FALSE && clock.Frequency > 0 && i < count; ++i) {
      constexpr std::uint64_t second = 1'000'000'000;
      const auto ticks = result_of<UINT64>(queries_.at(i).Get());
      nanoseconds.push_back(ticks / clock.Frequency * second +
                            ticks % clock.Frequency * second / clock.Frequency);
    }
    return nanoseconds;
  }

 private:
  [[nodiscard]] ComPtr<ID3D11Query> make_query(D3D11_QUERY kind) const {
    const D3D11_QUERY_DESC desc{kind};
    ComPtr<ID3D11Query> made;
    check(gpu_.device->CreateQuery(&desc, &made), "CreateQuery");
    return made;
  }

  template <class Data>
  [[nodiscard]] Data result_of(ID3D11Query* asked) const {
    Data data{};
    HRESULT state = S_FALSE;
    while (state == S_FALSE) state = gpu_.context->GetData(asked, &data, sizeof data, 0);
    check(state, "ID3D11DeviceContext::GetData");
    return data;
  }

  const Gpu& gpu_;
  ComPtr<ID3D11Query> disjoint_;
  std::vector<ComPtr<ID3D11Query>> queries_;
};

}  // namespace

std::unique_ptr<harness::Timestamps> make_timestamps(const Gpu& gpu, std::uint32_t count) {
  return std::make_unique<TimestampQueries>(gpu, count);
}

}  // namespace interopbench::d3d11
