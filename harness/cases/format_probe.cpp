#include "cases/format_probe.hpp"

#include "catalog/routes.hpp"
#include "measure/sampler.hpp"

namespace interopbench::harness {
namespace {

/// A float format's pattern has no negative numbers, subnormals, infinities or NaNs, so arbitrary bits are
/// sent to graphics and back as well.
std::optional<std::string> round_trip_any_bits(CaseContext& context) {
  const std::vector<SharedSurface*> surfaces = context.resources.all_surfaces();
  const SurfaceDesc& desc = surfaces.front()->desc();
  const std::uint32_t bytes = info(desc.format).texel_bytes;
  const Format bits = bytes == 2   ? Format::rg8ui
                      : bytes == 4 ? Format::r32ui
                      : bytes == 8 ? Format::rg32ui
                                   : Format::rgba32ui;
  const auto in_cuda = [&](auto work) {
    context.frame.with_cuda(surfaces, [&](const Lease& lease) {
      for (std::uint32_t i = 0; i < desc.part_count(); ++i)
        work(lease.view(*surfaces.front(), desc.part(i)), i);
    });
  };
  in_cuda([&](const View& part, std::uint32_t seed) { context.kernels.fill(part, bits, seed); });
  context.frame.with_graphics(surfaces, Work::any, [] {});
  in_cuda([&](const View& part, std::uint32_t seed) { context.kernels.check(part, bits, seed, true); });
  return context.verifier.finish_and_check();
}

std::string describe(ChannelLayout layout) {
  return layout.channels == 0 ? "linear" : fmt::format("{}x{} {}", layout.channels, layout.bits, layout.kind);
}

}  // namespace

FormatProbe probe_format(CaseRunner& runner, std::string_view route, Resource resource, Format format) {
  // Odd sides, so that a wrong pitch or texel size cannot go unnoticed.
  const bool deep = resource == Resource::texture3d || resource == Resource::array;
  Case spec{
      "produce", "surface", std::string(route),
      resource,  format,    resource == Resource::cube ? Extent{19, 19, 6} : Extent{37, 19, deep ? 3U : 1U}};
  FormatProbe probe{
      .route = spec.route, .resource = resource, .format = format, .api_channels = info(format).channels};

  Round round = runner.attempt(spec, [&](CaseContext& context, Sampler& sampler) {
    const std::vector<SharedSurface*> surfaces = context.resources.all_surfaces();
    context.frame.with_cuda(surfaces, [&](const Lease& lease) {
      const ChannelLayout layout = lease.channel_layout(*surfaces.front());
      probe.cuda_layout = describe(layout);
      probe.cuda_channels = layout.channels;
    });
    sampler.verify(0);
  });
  // Only OpenGL can fill a buffer of packed RGB from an image.
  if (round.status == Status::ok && (!is_packed_rgb(format) || route_named(route).backend() == "gl")) {
    spec.workload = "consume";
    round = runner.verify(spec);
    if (round.status != Status::ok) round.reason = "from graphics to CUDA: " + round.reason;
  }
  const ChannelKind kind = info(format).kind;
  if (round.status == Status::ok && !is_packed_rgb(format) &&
      (kind == ChannelKind::sfloat || kind == ChannelKind::ufloat)) {
    spec.workload = "handoff";
    spec.method = "empty";
    std::optional<std::string> complaint;
    round = runner.attempt(spec,
                           [&](CaseContext& context, Sampler&) { complaint = round_trip_any_bits(context); });
    if (complaint) round = {.status = Status::wrong_data, .reason = "special values change: " + *complaint};
  }
  probe.status = round.status;
  probe.reason = round.reason;
  return probe;
}

}  // namespace interopbench::harness
