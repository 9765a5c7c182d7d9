// A network's planar, scaled tensor becomes a texture, or a rendered texture becomes such a tensor: in one
// kernel, or by cudaMemcpy through linear memory and a kernel there.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class TensorFrame final : public Workload {
 public:
  TensorFrame(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        to_tensor_(spec.direction == "from-surface"),
        fused_(by_method<bool>({{"fused", true}, {"memcpy", false}})),
        copier_(fused_ ? Copier::kernel : copier()),
        surfaces_(resources_.reserve_shared({shared()}, ring_items())),
        linear_(resources_.reserve_cuda({buffer_desc()}, fused_ ? 0 : 1)),
        tensors_(resources_.reserve_cuda({{Resource::buffer,
                                           spec.element == "half" ? Format::r16f : Format::r32f,
                                           {spec.size.width, spec.size.height, tensor_planes}}},
                                         batch_items())) {
    kernels_.load_conversions();
    verifier_.ignore_alpha();
    if (to_tensor_) writer_.emplace(context, Descs{surface_desc()}, false, batch_items());
  }

  Surfaces surfaces_of(const HandOff& hand_off) override {
    return surfaces_.groups(hand_off.first, hand_off.items);
  }

  void run(const HandOff& hand_off) override { to_tensor_ ? read(hand_off) : show(hand_off); }

 private:
  void read(const HandOff& hand_off) {
    const Surfaces slot = surfaces_of(hand_off);
    frame_.with_graphics(slot, Work::draw, [&] {
      load_graphics();
      for (std::size_t item = 0; item < hand_off.items; ++item)
        writer_.value().write(surfaces_.resource(hand_off.first + item), item, hand_off.seed(item));
    });
    frame_.with_cuda(slot, [&](const Lease& lease) {
      for (std::size_t item = hand_off.items; item-- > 0;) {
        const View texture = lease.view(*slot[item]);
        if (!fused_) kernels_.copy(copier_, linear_[0].view(), texture);
        kernels_.to_tensor(tensors_[item].view(), fused_ ? texture : linear_[0].view(), spec_.format);
      }
      kernels_.barrier();
      for (std::size_t item = 0; item < hand_off.items; ++item)
        kernels_.check_tensor(tensors_[item].view(), spec_.format, hand_off.seed(item),
                              verifier_.checks_every_texel());
      load_cuda();
    });
  }

  void show(const HandOff& hand_off) {
    const Surfaces slot = surfaces_of(hand_off);
    const auto fill_tensors = [&] {
      for (std::size_t item = 0; item < hand_off.items; ++item)
        kernels_.fill_tensor(tensors_[item].view(), spec_.format, hand_off.seed(item));
      kernels_.barrier();
    };
    start_with_cuda(slot, fill_tensors, [&](const Lease& lease) {
      for (std::size_t item = 0; item < hand_off.items; ++item) {
        const View texture = lease.view(*slot[item]);
        kernels_.from_tensor(fused_ ? texture : linear_[0].view(), spec_.format, tensors_[item].view());
        if (!fused_) kernels_.copy(copier_, texture, linear_[0].view());
      }
    });
    frame_.with_graphics(slot, with_load(Work::compute), [&] {
      for (std::size_t item = hand_off.items; item-- > 0;)
        verifier_.check(surfaces_.resource(hand_off.first + item), hand_off.seed(item));
      load_graphics();
    });
  }

  SurfaceDesc shared() {
    if (!contains(std::array{Format::rgba8, Format::bgra8, Format::rgba16f, Format::rgba32f}, spec_.format))
      refuse(
          "tensor's format is its texture's: rgba8, bgra8, rgba16f or rgba32f. --element chooses the "
          "tensor's");
    if (spec_.format == Format::rgba32f && spec_.element == "half")
      refuse("halves cannot hold rgba32f: use --element float");
    return with_access(surface_desc(), to_tensor_ ? Access::read_only : Access::write_discard);
  }

  bool to_tensor_;
  bool fused_;
  Copier copier_;
  SharedPool& surfaces_;
  CudaPool& linear_;
  CudaPool& tensors_;
  std::optional<PatternWriter> writer_;
};

}  // namespace

WorkloadInfo tensor_workload() {
  return {
      .name = "tensor",
      .summary =
          "a planar (CHW), scaled tensor becomes a texture, or the reverse: in one kernel, or with a copy",
      .methods = {"fused", "memcpy"},
      .axes = with_frame_axes({"acquire", "count", "in-flight", "batch", "access", "direction", "element"}),
      .make = make_workload<TensorFrame>};
}

}  // namespace interopbench::harness
