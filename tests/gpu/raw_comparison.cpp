// Sets what the harness says a frame loses beside what the same frame loses on the raw APIs.

#include "benchmark.hpp"
#include "cases/case_id.hpp"
#include "cases/case_runner.hpp"
#include "cases/roles.hpp"
#include "gl/passes/backend.hpp"
#include "gpu/raw_frame.hpp"
#include "measure/statistics.hpp"
#include "vulkan/passes/backend.hpp"

namespace interopbench::raw {
namespace {

using harness::Case;
using harness::median;

class Comparison {
 public:
  using RawRound = Times (*)(const CudaDevice&, const Job&);

  explicit Comparison(const CudaDevice& cuda) : cuda_(cuda) {}

  void compare_route(harness::Backend& backend, std::string_view route, RawRound raw_round) {
    Case plain = harness::default_case("produce", "surface", route);
    compare(backend, plain, raw_round);
    for (const auto& [cuda_ms, graphics_ms, hz] : {std::array{1., 1., 144.}, {4., 2., 144.}, {9., 4., 60.}}) {
      plain.cuda_ms = cuda_ms;
      plain.graphics_ms = graphics_ms;
      Case ring = plain;
      ring.in_flight = 3;
      if (route == "vulkan/timeline") compare(backend, ring, raw_round);
      for (const char* wait : {"gpu", "cpu"}) {
        for (const double pace : {0.0, hz}) {
          Case spec = plain;
          spec.wait = wait;
          spec.hz = pace;
          compare(backend, spec, raw_round);
        }
      }
    }
  }

  void compare_orders(harness::Backend& backend, std::string_view route, RawRound raw_round) {
    Case spec = harness::default_case("produce", "surface", route);
    spec.hz = 144;
    for (const auto& [cuda_ms, graphics_ms] : {std::pair(1.3, 0.15), {4., 2.}}) {
      spec.cuda_ms = cuda_ms;
      spec.graphics_ms = graphics_ms;
      for (const char* order : {"late", "early", "ahead"}) {
        spec.acquire = order;
        compare(backend, spec, raw_round);
      }
    }
    spec.wait = "cpu";
    compare(backend, spec, raw_round);
  }

 private:
  Times harness_round(harness::Backend& backend, const Case& spec) {
    const harness::Round round =
        benchmarks::required(harness::CaseRunner(backend, cuda_).run(spec, {.rounds = 8, .loads = loads_}));
    for (const harness::Load& load : round.loads) {
      if (find_load(loads_, load.side, load.ms).launches == 0) loads_.push_back(load);
    }
    const auto of = [&](std::string_view metric) { return median(round.samples.find(metric)->second); };
    return {of(frame_metric(spec)), of(frame_metric(spec)) - of("cuda_only_us") - of("graphics_only_us")};
  }

  void compare(harness::Backend& backend, const Case& spec, RawRound raw_round) {
    std::array<std::vector<double>, 4> columns;
    for (int round = 0; round < 3; ++round) {
      const Times ours = harness_round(backend, spec);
      const Times raw = raw_round(cuda_, {spec, find_load(loads_, harness::Side::cuda, spec.cuda_ms),
                                          find_load(loads_, harness::Side::graphics, spec.graphics_ms)});
      const std::array row{raw.frame_us, ours.frame_us, raw.lost_us, ours.lost_us};
      for (std::size_t i = 0; i < row.size(); ++i) columns.at(i).push_back(row.at(i));
    }
    fmt::print("{:16} {:3} + {:4} ms {:3} Hz  {:32} {:8.1f} {:8.1f} {:7.0f} {:7.0f} {:+6.0f}\n", spec.route,
               spec.cuda_ms, spec.graphics_ms, spec.hz, approach_text(spec), median(columns[0]),
               median(columns[1]), median(columns[2]), median(columns[3]),
               median(columns[3]) - median(columns[2]));
    std::fflush(stdout);
  }

  const CudaDevice& cuda_;
  std::vector<harness::Load> loads_;
};

}  // namespace
}  // namespace interopbench::raw

/// With the argument `orders`, it runs only the frames that vary when they acquire.
int main(int argc, char** argv) {
  using namespace interopbench;
  static const bool only_orders = argc > 1 && std::string_view(argv[1]) == "orders";
  return benchmarks::run_on_gpu([](const CudaDevice& cuda) {
    fmt::print(
        "produce/surface, 1920x1080 rgba8: medians of three alternating rounds, in microseconds.\n"
        "Columns: the frame raw and in the harness; the loss raw and in the harness; their difference.\n");
    gl::GlBackend gl;
    vulkan::VulkanBackend vulkan;
    raw::Comparison comparison(cuda);
    comparison.compare_orders(gl, "gl/register", raw::gl_register_round);
    comparison.compare_orders(vulkan, "vulkan/timeline", raw::vulkan_timeline_round);
    if (only_orders) return;
    comparison.compare_route(gl, "gl/register", raw::gl_register_round);
    comparison.compare_route(vulkan, "vulkan/timeline", raw::vulkan_timeline_round);
  });
}
