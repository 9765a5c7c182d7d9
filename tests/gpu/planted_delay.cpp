// Plants 200 microseconds of work in one gap or span of a frame, and shows where the timestamps find it.

#include "benchmark.hpp"
#include "cases/case_id.hpp"
#include "cases/case_runner.hpp"
#include "gl/passes/backend.hpp"
#include "measure/sampler.hpp"
#include "measure/statistics.hpp"
#include "vulkan/passes/backend.hpp"

namespace interopbench::harness {
namespace {

constexpr std::uint32_t frames = 40;
constexpr std::array metrics{"to_cuda_us", "cuda_span_us", "to_graphics_us", "graphics_span_us"};

/// Work that lies before a turn's first timestamp or after its last one belongs to a gap.
struct Place {
  const char* metric;
  Side side;
  Moment moment;
  bool after_timestamp;
};

constexpr std::array places{Place{metrics[0], Side::cuda, Moment::acquired, false},
                            Place{metrics[1], Side::cuda, Moment::acquired, true},
                            Place{metrics[2], Side::cuda, Moment::before_release, true},
                            Place{metrics[3], Side::graphics, Moment::before_release, false}};

class Planter final : public TurnRecorder {
 public:
  Planter(CaseContext& context, const Place* place, const LoadRunner& delay)
      : TurnRecorder(context, 2 * frames), place_(place), delay_(delay) {}

  void at(Side side, Moment moment) override {
    const bool here = place_ != nullptr && place_->side == side && place_->moment == moment;
    if (here && !place_->after_timestamp) delay_.run(1);
    TurnRecorder::at(side, moment);
    if (here && place_->after_timestamp) delay_.run(1);
  }

 private:
  const Place* place_;
  const LoadRunner& delay_;
};

using Medians = std::array<double, metrics.size()>;

Medians record(CaseContext& context, Sampler& sampler, const Place* place, const LoadRunner& delay) {
  Planter planter(context, place, delay);
  Round round;
  add_gaps_and_spans(round, sampler.record(planter, frames).value(), 1);
  Medians medians{};
  for (std::size_t i = 0; i < metrics.size(); ++i) medians.at(i) = median(round.samples.at(metrics.at(i)));
  return medians;
}

void plant_on(Backend& backend, const CudaDevice& cuda, std::string_view route) {
  Case spec = default_case("produce", "surface", route);
  spec.cuda_ms = spec.graphics_ms = 0.5;
  benchmarks::required(CaseRunner(backend, cuda).attempt(spec, [&](CaseContext& context, Sampler& sampler) {
    for (const Place& place : places) {
      const Load load = size_load(context.graphics, context.kernels, place.side, 0.2);
      CaseContext own{context.graphics, context.kernels};
      const LoadRunner delay(own, load);
      own.resources.allocate();
      sampler.run(frames);
      const Medians plain = record(context, sampler, nullptr, delay);
      const Medians planted = record(context, sampler, &place, delay);
      fmt::print("{:16} {:.0f} in {:17}", route, 1000 * load.measured_ms, place.metric);
      for (std::size_t i = 0; i < metrics.size(); ++i) fmt::print(" {:+6.1f}", planted.at(i) - plain.at(i));
      fmt::print("\n");
    }
    sampler.verify(0);
  }));
}

}  // namespace
}  // namespace interopbench::harness

int main() {
  using namespace interopbench;
  return benchmarks::run_on_gpu([](const CudaDevice& cuda) {
    fmt::print("Microseconds planted, and the change in {}\n", harness::join(harness::metrics));
    gl::GlBackend gl;
    vulkan::VulkanBackend vulkan;
    harness::plant_on(gl, cuda, "gl/register");
    harness::plant_on(vulkan, cuda, "vulkan/timeline");
  });
}
