// CUDA writes many small tiles and graphics touches them. The case's size is that of one tile.

#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Tiles final : public Workload {
 public:
  Tiles(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        surface_count_(method_is("atlas") ? 1 : spec.count),
        per_hand_off_(by_method<std::size_t>({{"one-by-one", 1}, {"one-call", spec.count}, {"atlas", 1}})),
        surfaces_(resources_.reserve_shared({with_access(shared(), Access::write_discard)}, surface_count_)) {
    resources_.require_pass(Pass::check, shared());
  }

  void run(const HandOff& hand_off) override {
    for (std::size_t first = 0; first < surface_count_; first += per_hand_off_) {
      const Surfaces tiles = surfaces_.groups(first, per_hand_off_);
      frame_.with_cuda(tiles, [&](const Lease& lease) {
        for (std::size_t i = 0; i < per_hand_off_; ++i) {
          kernels_.fill(lease.view(*tiles[i]), spec_.format, hand_off.seed(first + i));
        }
      });
      frame_.with_graphics(tiles, Work::compute, [&] {
        for (std::size_t i = first + per_hand_off_; i-- > first;)
          verifier_.check(surfaces_.resource(i), hand_off.seed(i));
      });
    }
  }

 private:
  /// An atlas is the squarest grid that holds exactly the tiles.
  [[nodiscard]] SurfaceDesc shared() const {
    SurfaceDesc desc = surface_desc();
    if (!method_is("atlas")) return desc;
    std::uint64_t rows = 1;
    for (std::uint64_t divisor = 2; divisor * divisor <= spec_.count; ++divisor) {
      if (spec_.count % divisor == 0) rows = divisor;
    }
    const std::uint64_t width = spec_.count / rows * desc.extent.width;
    if (width > 65536 || rows * desc.extent.height > 65536)
      refuse("the atlas would be over 65536 texels on a side");
    desc.extent.width = static_cast<std::uint32_t>(width);
    desc.extent.height *= static_cast<std::uint32_t>(rows);
    return desc;
  }

  std::size_t surface_count_;
  std::size_t per_hand_off_;
  SharedPool& surfaces_;
};

}  // namespace

WorkloadInfo tiles_workload() {
  return {.name = "tiles",
          .summary = "CUDA writes many small tiles, handed over one by one, in one call or as one atlas",
          .methods = {"one-by-one", "one-call", "atlas"},
          .axes = {"count", "access"},
          .size = {256, 256},
          .count = 64,
          .make = make_workload<Tiles>};
}

}  // namespace interopbench::harness
