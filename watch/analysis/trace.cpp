#include "watch/analysis/trace.hpp"

#include <fmt/format.h>

#include <map>

namespace interopbench::harness::watch {
namespace {

std::string name_of(const Call& call) {
  if (const auto* acquire = call.as<tracer::Acquired>())
    return acquire->is_map ? "map" : "wait for semaphores";
  if (const auto* release = call.as<tracer::Released>()) return release->is_map ? "unmap" : "signal";
  if (const auto* wait = call.as<tracer::Waited>())
    return wait->api == Api::none ? "wait for CUDA" : "wait for graphics";
  if (const auto* transfer = call.as<tracer::Transferred>())
    return transfer->is_readback ? "read back" : "upload";
  if (call.is<tracer::Shared>()) return "register";
  if (call.is<tracer::Unshared>()) return "unregister";
  if (call.is<tracer::Launched>()) return "launch";
  if (call.is<tracer::Copied>()) return "copy";
  if (call.is<tracer::Submitted>()) return "submit";
  return call.is<tracer::Presented>() ? "present" : "flush";
}

}  // namespace

std::vector<TraceSlice> trace_of(Calls calls, Range range, FrameActivities activities) {
  constexpr std::size_t max_slices = 20'000;
  constexpr std::array names{"kernel",
                             "copy",
                             "copy with an array",
                             "copy through the host",
                             "drawing",
                             "transfer through the host"};
  std::vector<TraceSlice> slices;
  for (const Call& call : calls.subspan(range.first, range.size()))
    slices.push_back({"CPU", name_of(call), call.time.begin, call.time.length()});
  // A kernel's name could tell what the program is, so each gets a number.
  std::map<std::uint64_t, std::size_t> numbers;
  for (const Activity* activity : activities) {
    if (activity->kind == Activity::Kind::visit) continue;
    std::string name = names.at(static_cast<std::size_t>(activity->kind));
    if (const std::vector<CudaWork>& work = calls[activity->call].work;
        activity->kind == Activity::Kind::kernel && work.size() == 1)
      name +=
          fmt::format(" {}", numbers.try_emplace(work.front().what.name, numbers.size() + 1).first->second);
    slices.push_back(
        {activity->is_cudas() ? "CUDA" : "graphics", name, activity->ran.begin, activity->ran.length()});
  }
  std::stable_sort(slices.begin(), slices.end(),
                   [](const auto& a, const auto& b) { return a.begin_us < b.begin_us; });
  slices.erase(slices.begin(),
               slices.end() - static_cast<std::ptrdiff_t>(std::min(slices.size(), max_slices)));
  const double origin = slices.front().begin_us;
  std::map<std::string, std::vector<double>> lanes;
  for (TraceSlice& slice : slices) {
    slice.begin_us -= origin;
    std::vector<double>& ends = lanes[slice.track];
    auto lane = std::find_if(ends.begin(), ends.end(), [&](double end) { return end <= slice.begin_us; });
    if (lane == ends.end()) lane = ends.emplace(ends.end());
    *lane = slice.begin_us + slice.duration_us;
    if (lane != ends.begin()) slice.track += fmt::format(" {}", lane - ends.begin() + 1);
  }
  return slices;
}

}  // namespace interopbench::harness::watch
