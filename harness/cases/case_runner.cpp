#include "cases/case_runner.hpp"

#include <new>

#include "cases/axes.hpp"
#include "measure/disturbance.hpp"
#include "measure/sampler.hpp"

namespace interopbench::harness {
namespace {

Status status_of(ErrorKind kind) {
  if (kind == ErrorKind::unsupported) return Status::unsupported;
  return kind == ErrorKind::unavailable ? Status::unavailable : Status::error;
}

}  // namespace

CaseRunner::CaseRunner(Backend& backend, std::optional<CudaDevice> cuda, bool validate)
    : backend_(backend), cuda_(std::move(cuda)), validate_(validate), cpu_(std::make_unique<CpuMonitor>()) {}

CaseRunner::~CaseRunner() = default;

void CaseRunner::close() {
  kernels_.reset();
  graphics_.reset();
  open_route_ = {};
  open_error_.reset();
}

/// A route that cannot be opened is tried once, not once for each of its cases.
void CaseRunner::open(const RouteInfo& route, bool window) {
  if (open_route_ != std::pair(route.name, window)) {
    close();
    open_route_ = {route.name, window};
    try {
      if (!route.is_staged() && !cuda_) {
        const std::string problem = query_cuda().problem;
        throw Error(ErrorKind::unavailable, problem.empty() ? "this route needs a CUDA device" : problem);
      }
      graphics_ = backend_.open({route.name, cuda_, window, validate_});
      if (const std::string_view opened = graphics_->device().route(); opened != route.name) {
        throw Error(ErrorKind::misuse,
                    fmt::format("asked for {}, the backend opened {}", route.name, opened));
      }
      kernels_ = std::make_unique<WorkloadKernels>(graphics_->device().compute());
      adapter_ = graphics_->adapter();
    } catch (const Error& error) {
      open_error_ = error;
    }
  }
  if (open_error_) throw Error(*open_error_);
}

std::vector<Load> CaseRunner::loads_for(const Case& spec, const std::vector<Load>& sized) {
  std::vector<Load> loads;
  for (const Side side : {Side::cuda, Side::graphics}) {
    const double ms = load_ms(spec, side);
    if (ms == 0) continue;
    const Load known = find_load(sized, side, ms);
    loads.push_back(known.launches > 0 ? known : size_load(*graphics_, *kernels_, side, ms));
  }
  return loads;
}

Round CaseRunner::attempt(const Case& spec, const std::function<void(CaseContext&, Sampler&)>& body,
                          const std::vector<Load>& sized) {
  const NvtxRange range(case_id(spec).c_str());
  Round round;
  try {
    if (const Refusal refusal = why_no_machine_runs(spec)) refuse(*refusal);
    open(route_named(spec.route), spec.window);

    round.loads = loads_for(spec, sized);
    CaseContext context{*graphics_, *kernels_, round.loads};
    const std::unique_ptr<Workload> workload = workload_named(spec.workload).make(context, spec);
    workload->require_access_used();
    context.resources.allocate();
    workload->prepare();
    round.payload_bytes = workload->payload_bytes();
    round.cache = workload->cache();
    round.notes = graphics_->notes();
    if (cuda_ && !is_on(graphics_->adapter(), *cuda_)) {
      round.other_device = graphics_->adapter().name;
      round.notes.push_back(
          fmt::format("graphics ran on {}, and CUDA on {}", round.other_device, cuda_->name));
    }
    for (const std::string& note : context.resources.notes()) round.notes.push_back(note);
    if (!kernels_->wide_access_works()) {
      round.notes.emplace_back("surface accesses wider than a texel fail here, so kernels go texel by texel");
    }
    Sampler sampler(context, *workload, spec, round);
    body(context, sampler);
    // Drivers allocate at the first use.
    round.gpu_bytes = context.resources.gpu_bytes();
  } catch (const Error& error) {
    round = {status_of(error.kind()), error.what()};
  } catch (const std::bad_alloc&) {
    round = {Status::error, "host memory ran out: use a smaller size, count, batch or ring"};
  } catch (const std::exception& error) {
    round = {Status::error, error.what()};
  }
  if (graphics_) round.driver_messages = graphics_->take_messages();
  if (round.status == Status::error) close();
  return round;
}

Round CaseRunner::run(const Case& spec, const RoundOptions& options) {
  bool contended = false;
  bool throttled = false;
  const auto measure = [&](CaseContext& context, Sampler& sampler) {
    // Setting a case up is not timed, and compiling its shaders can exceed a quota that its frames keep to.
    std::ignore = cpu_->was_throttled();
    contended = gpu_is_contended(context);
    sampler.measure(options);
    contended = contended || gpu_is_contended(context);
    throttled = cpu_->was_throttled();
  };
  Round round = attempt(spec, measure, options.loads);
  // Busy cores delay the tiny kernels' waits too.
  if (cpu_->was_busy(spec.window ? 1 : 0) || throttled) {
    round.disturbed = "cpu";
  } else if (contended) {
    round.disturbed = "gpu";
  }
  return round;
}

Round CaseRunner::verify(const Case& spec, std::uint64_t min_frames, const std::vector<Load>& sized) {
  return attempt(spec, [&](CaseContext&, Sampler& sampler) { sampler.verify(min_frames); }, sized);
}

}  // namespace interopbench::harness
