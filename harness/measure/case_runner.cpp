#include "measure/case_runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "measure/sampler.hpp"

namespace interopbench::harness {
namespace {

void require_axes_taken(const WorkloadInfo& workload, const Case& spec) {
  const auto require = [&](bool fine, std::string_view axis) {
    if (!fine) refuse(fmt::format("the {} workload does not vary {}", workload.name, axis));
  };
  const Takes& takes = workload.takes;
  require(takes.resource || spec.resource == workload.resource, "--resource");
  require(takes.count || spec.count == 1, "--count");
  require(takes.ring || spec.in_flight == 1, "--in-flight");
  require(takes.ring || spec.batch == 1, "--batch");
  require(takes.access || spec.access.empty(), "--access");
  require(takes.levels || spec.levels == 1, "--levels");
  require(takes.window || !spec.window, "--window");
}

Status status_of(ErrorKind kind) {
  if (kind == ErrorKind::unsupported) return Status::unsupported;
  return kind == ErrorKind::unavailable ? Status::unavailable : Status::error;
}

/// A float format's pattern has no negative numbers, subnormals, infinities or NaNs, so arbitrary bits are
/// sent to graphics and back as well.
std::optional<std::string> round_trip_any_bits(FrameContext& frame) {
  const std::vector<SharedSurface*> surfaces = frame.resources().all_surfaces();
  const SurfaceDesc& desc = surfaces.front()->desc();
  const std::uint32_t bytes = info(desc.format).texel_bytes;
  const Format bits = bytes == 2   ? Format::rg8ui
                      : bytes == 4 ? Format::r32ui
                      : bytes == 8 ? Format::rg32ui
                                   : Format::rgba32ui;
  const auto in_cuda = [&](auto work) {
    frame.with_cuda(surfaces, [&](const Lease& lease) {
      for (std::uint32_t i = 0; i < desc.part_count(); ++i)
        work(lease.view(*surfaces.front(), desc.part(i)), i);
    });
  };
  in_cuda([&](const View& part, std::uint32_t seed) { frame.kernels().fill(part, bits, seed); });
  frame.with_graphics(surfaces, Work::any, [] {});
  in_cuda([&](const View& part, std::uint32_t seed) { frame.kernels().check(part, bits, seed, true); });
  return frame.finish_and_check();
}

std::string describe(ChannelLayout layout) {
  return layout.channels == 0 ? "linear" : fmt::format("{}x{} {}", layout.channels, layout.bits, layout.kind);
}

}  // namespace

struct CaseRunner::State {
  Backend& backend;
  std::optional<CudaDevice> cuda;
  bool validate;
  std::optional<Adapter> adapter = {};
  Baselines baselines = {};
  std::pair<std::string, bool> open_route = {};
  std::optional<Error> open_error = {};
  std::unique_ptr<Graphics> graphics = {};
  std::unique_ptr<WorkloadKernels> kernels = {};

  void close() {
    kernels.reset();
    graphics.reset();
    open_route = {};
    open_error.reset();
  }

  /// A route that cannot be opened is tried once, not once for each of its cases.
  void open(const RouteInfo& route, bool window) {
    if (open_route != std::pair(std::string(route.name), window)) {
      close();
      open_route = {std::string(route.name), window};
      try {
        if (route.needs_cuda && !cuda) {
          const std::string problem = query_cuda().problem;
          throw Error(ErrorKind::unavailable, problem.empty() ? "this route needs a CUDA device" : problem);
        }
        graphics = backend.open({route.name, cuda, window, validate});
        kernels = std::make_unique<WorkloadKernels>(graphics->device().compute());
        adapter = graphics->adapter();
      } catch (const Error& error) {
        open_error = error;
      }
    }
    if (open_error) throw Error(*open_error);
  }

  /// Sets a case up, calls `body(frame, sampler)` and turns whatever goes wrong into a status.
  template <class Body>
  Round attempt(const Case& spec, Body body) {
    Round round;
    const auto fail = [&round](Status status, std::string reason) {
      round = {.status = status, .reason = std::move(reason)};
    };
    try {
      const WorkloadInfo* kind = find_workload(spec.workload);
      const RouteInfo* route = find_route(spec.route);
      if (kind == nullptr || route == nullptr || route->backend != backend.name() ||
          std::find(kind->methods.begin(), kind->methods.end(), spec.method) == kind->methods.end()) {
        throw Error(ErrorKind::misuse,
                    fmt::format("the {} backend has no case {}", backend.name(), case_id(spec)));
      }
      require_axes_taken(*kind, spec);
      open(*route, spec.window);

      FrameContext frame(*graphics, *kernels, !route->needs_cuda);
      const std::unique_ptr<Workload> workload = kind->make(frame, spec);
      workload->require_access_used();
      frame.resources().allocate();
      workload->prepare();
      round.payload_bytes = workload->payload_bytes();
      round.cache = workload->cache();
      round.notes = graphics->notes();
      round.notes.insert(round.notes.end(), frame.resources().notes().begin(),
                         frame.resources().notes().end());
      if (!kernels->wide_access_works()) {
        round.notes.emplace_back(
            "surface accesses wider than a texel fail here, so kernels go texel by texel");
      }
      Sampler sampler(frame, *workload, spec, round);
      body(frame, sampler);
    } catch (const Error& error) {
      fail(status_of(error.kind()), error.what());
    } catch (const std::bad_alloc&) {
      fail(Status::error, "host memory ran out: use a smaller size, count, batch or ring");
    } catch (const std::exception& error) {
      fail(Status::error, error.what());
    }
    if (graphics) round.driver_messages = graphics->take_messages();
    if (round.status == Status::error) close();
    return round;
  }
};

CaseRunner::CaseRunner(Backend& backend, std::optional<CudaDevice> cuda, bool validate)
    : state_(std::make_unique<State>(State{backend, std::move(cuda), validate})) {}

CaseRunner::~CaseRunner() = default;

Round CaseRunner::run(const Case& spec, const RoundOptions& options) {
  return state_->attempt(
      spec, [&](FrameContext&, Sampler& sampler) { sampler.measure(options, state_->baselines); });
}

Round CaseRunner::verify(const Case& spec, std::uint64_t min_frames) {
  return state_->attempt(spec, [&](FrameContext&, Sampler& sampler) { sampler.verify(min_frames); });
}

FormatProbe CaseRunner::probe(std::string_view route, Resource resource, Format format) {
  // Odd sides, so that a wrong pitch or texel size cannot go unnoticed.
  const bool deep = resource == Resource::texture3d || resource == Resource::array;
  Case spec{
      "produce", "surface", std::string(route),
      resource,  format,    resource == Resource::cube ? Extent{19, 19, 6} : Extent{37, 19, deep ? 3U : 1U}};
  FormatProbe probe{
      .route = spec.route, .resource = resource, .format = format, .api_channels = info(format).channels};

  Round round = state_->attempt(spec, [&](FrameContext& frame, Sampler& sampler) {
    const std::vector<SharedSurface*> surfaces = frame.resources().all_surfaces();
    frame.with_cuda(surfaces, [&](const Lease& lease) {
      const ChannelLayout layout = lease.channel_layout(*surfaces.front());
      probe.cuda_layout = describe(layout);
      probe.cuda_channels = layout.channels;
    });
    sampler.verify(0);
  });
  if (round.status == Status::ok) {
    spec.workload = "consume";
    round = verify(spec);
    if (round.status != Status::ok) round.reason = "from graphics to CUDA: " + round.reason;
  }
  const ChannelKind kind = info(format).kind;
  if (round.status == Status::ok && (kind == ChannelKind::sfloat || kind == ChannelKind::ufloat)) {
    spec.workload = "handoff";
    spec.method = "empty";
    std::optional<std::string> complaint;
    round =
        state_->attempt(spec, [&](FrameContext& frame, Sampler&) { complaint = round_trip_any_bits(frame); });
    if (complaint) round = {.status = Status::wrong_data, .reason = "special values change: " + *complaint};
  }
  probe.status = round.status;
  probe.reason = round.reason;
  return probe;
}

std::optional<Adapter> CaseRunner::adapter() const { return state_->adapter; }

}  // namespace interopbench::harness
