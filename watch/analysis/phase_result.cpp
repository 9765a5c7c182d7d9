#include "watch/analysis/phase_result.hpp"

#include <cmath>

#include "measure/statistics.hpp"
#include "watch/analysis/limit.hpp"
#include "watch/analysis/shapes.hpp"

namespace interopbench::harness::watch {
namespace {

double to_hundredths(double value) { return std::round(value * 100) / 100; }

std::vector<SharedSurfaces> kinds_of(const SharedObjects& surfaces) {
  constexpr std::size_t max_kinds = 8;
  std::map<tracer::Shape, std::uint32_t> counts;
  for (const auto& surface : surfaces) ++counts[surface->shape];
  std::vector<SharedSurfaces> kinds;
  for (const auto& [shape, count] : counts) {
    const std::optional<Format> format = format_of(shape);
    kinds.push_back({std::string(name(resource_of(shape))), format ? std::string(name(*format)) : "",
                     extent_of(shape), bytes_of(shape), count});
  }
  std::stable_sort(kinds.begin(), kinds.end(),
                   [](const auto& a, const auto& b) { return a.bytes * a.count > b.bytes * b.count; });
  kinds.resize(std::min(kinds.size(), max_kinds));
  return kinds;
}

void add_metrics(PhaseResult& result, const std::vector<Frame>& sample) {
  const auto add = [&](const char* name, auto figure) {
    std::vector<double> samples;
    for (const Frame& frame : sample) samples.push_back(std::invoke(figure, frame));
    if (median(samples) > 0)
      result.metrics[name] = {to_hundredths(median(samples)), to_hundredths(percentile(samples, 0.95)),
                              to_hundredths(percentile(samples, 0.99))};
  };
  add("frame_us", &Frame::length_us);
  add("map_us", &Frame::map_us);
  add("unmap_us", &Frame::unmap_us);
  add("cuda_work_us", [](const Frame& frame) { return parts_of(frame.spent).cuda; });
  add("cuda_span_us",
      [](const Frame& frame) { return parts_of(frame.spent).cuda + frame.spent.of(Spent::stall); });
  if (!result.untimed.empty()) return;
  add("graphics_span_us", [](const Frame& frame) { return parts_of(frame.spent).graphics; });
  add("gaps_us", [](const Frame& frame) { return parts_of(frame.spent).gaps; });
  add("to_cuda_us", [](const Frame& frame) { return frame.spent.of(Spent::to_cuda); });
  add("to_graphics_us", [](const Frame& frame) { return frame.spent.of(Spent::to_graphics); });
}

std::string why_untimed(const Frame& typical) {
  const Outline& outline = typical.outline;
  if (!typical.is_timed) return "The GPU's times for these frames never came.";
  if (typical.has_graphics_times || !(outline.hand_offs > 0 || outline.goes_through_host)) return "";
  return "Graphics' side has no timestamps. It may be on a transfer queue, on OpenGL ES, in another process, "
         "or behind a "
         "Vulkan loader older than 1.3.207.";
}

}  // namespace

Parts parts_of(const Spending& spent) {
  using enum Spent;
  return {spent.of(kernels, array_copies, other_cuda),
          spent.of(drawing, bound_drawing),
          spent.of(switch_within_drawing, to_cuda, to_graphics, in_hand_off, in_registering),
          spent.of(stall),
          spent.of(cuda_host_copies, graphics_host_copies, in_host_copy),
          spent.of(unexplained, in_present, in_wait, own)};
}

PhaseResult result_of(const Phase& phase, const Frame& typical) {
  const Outline& outline = phase.outline();
  const Pacing pacing = pacing_of(phase.sample(), typical);
  PhaseResult result{.frames = phase.frames(),
                     .frames_from = outline.ends_in_present
                                        ? "presents"
                                        : (outline.goes_through_host && outline.hand_offs == 0 ? "host copies"
                                                                                               : "hand-offs"),
                     .frame_us = to_hundredths(typical.length_us),
                     .parts_us = parts_of(typical.spent),
                     .untimed = why_untimed(typical),
                     .limit = std::string(limit_names.at(static_cast<std::size_t>(pacing.limit))),
                     .hz = to_hundredths(pacing.hz),
                     .shared = kinds_of(phase.surfaces)};
  result.per_frame = {static_cast<double>(outline.hand_offs), static_cast<double>(outline.turns),
                      static_cast<double>(outline.surfaces), static_cast<double>(outline.registrations)};
  Parts& parts = result.parts_us;
  for (double* part : {&parts.cuda, &parts.graphics, &parts.gaps, &parts.stall, &parts.host_copies})
    *part = to_hundredths(*part);
  parts.idle = to_hundredths(std::max(result.frame_us - parts.cuda - parts.graphics - parts.sharing(), 0.0));
  if (typical.spent.of(Spent::bound_drawing) > std::max(50.0, 0.1 * parts.graphics))
    result.upper_bounds.emplace_back("graphics");
  if (!result.untimed.empty()) result.upper_bounds.insert(result.upper_bounds.end(), {"gaps", "idle"});
  add_metrics(result, phase.sample());
  return result;
}

}  // namespace interopbench::harness::watch
