#include "watch/analysis/advise_command.hpp"

#include <cmath>

#include "cases/axes.hpp"
#include "catalog/values.hpp"
#include "watch/analysis/steady.hpp"

namespace interopbench::harness::watch {
namespace {

using tracer::Number;
using tracer::Object;

std::optional<Format> format_of(const tracer::Shape& shape) {
  constexpr std::array kinds{ChannelKind::planar, ChannelKind::unorm, ChannelKind::uint, ChannelKind::sfloat};
  if (shape.number == Number::other) return {};
  // CUDA sees a fourth channel in a texture of three.
  const int channels = shape.channels == 3 ? 4 : shape.channels;
  for (const FormatInfo& row : all_formats()) {
    if (row.kind == kinds.at(static_cast<std::size_t>(shape.number)) && row.channels == channels &&
        row.bits[0] == shape.bits)
      return row.format;
  }
  return {};
}

Resource resource_of(Object object) {
  switch (object) {
    case Object::texture2d: return Resource::texture2d;
    case Object::texture3d: return Resource::texture3d;
    case Object::array: return Resource::array;
    case Object::cube: return Resource::cube;
    case Object::renderbuffer: return Resource::renderbuffer;
    default: return Resource::buffer;
  }
}

/// A picture of four bytes a pixel with about that many bytes, for data whose shape is not known.
std::string picture_of(double bytes) {
  const auto side = std::clamp(static_cast<std::uint32_t>(std::lround(std::sqrt(bytes / 4))), 1U, max_side);
  return size_text({side, side});
}

void add_surfaces(std::vector<std::string>& words, const WatchResult& result, bool knows_count) {
  const SharedSurfaces& largest = result.shared.front();
  const bool is_buffer = largest.resource == "buffer";
  std::vector<std::string> formats;
  for (const SharedSurfaces& kind : result.shared) {
    if (!kind.format.empty() && kind.size == largest.size && kind.resource == largest.resource)
      add_once(formats, kind.format);
  }
  if (largest.resource != "texture2d") words.insert(words.end(), {"--resource", largest.resource});
  if (!formats.empty()) words.insert(words.end(), {"--format", join(formats, "+")});
  if (largest.bytes > 0)
    words.insert(words.end(),
                 {"--size", is_buffer ? std::to_string(largest.bytes) + "B" : size_text(largest.size)});
  const double count =
      std::round(result.per_frame.surfaces / static_cast<double>(std::max<std::size_t>(formats.size(), 1)));
  if (knows_count && count > 1)
    words.insert(words.end(), {"--count", fmt::format("{}", std::min(count, 4096.0))});
}

}  // namespace

std::vector<SharedSurfaces> describe_shapes(const std::map<tracer::Shape, std::uint32_t>& shapes) {
  constexpr std::size_t max_kinds = 8;
  std::vector<SharedSurfaces> kinds;
  for (const auto& [shape, count] : shapes) {
    const std::optional<Format> format = format_of(shape);
    const Extent size{std::max(shape.width, 1U), std::max(shape.height, 1U),
                      shape.object == Object::cube ? 6 : std::max(shape.depth, 1U)};
    kinds.push_back(
        {std::string(name(resource_of(shape.object))), format ? std::string(name(*format)) : "", size,
         shape.width == 0 ? shape.bytes : size.texels() * (format ? info(*format).texel_bytes : 4), count});
  }
  std::stable_sort(kinds.begin(), kinds.end(),
                   [](const auto& a, const auto& b) { return a.bytes * a.count > b.bytes * b.count; });
  kinds.resize(std::min(kinds.size(), max_kinds));
  return kinds;
}

std::vector<std::string> advise_command_for(const Frames& frames, const WatchResult& result) {
  const Steady steady(frames.cut().tally);
  const bool goes_through_host = !frames.has_shared();
  if (goes_through_host && steady.mean(Sum::host_copy_bytes) == 0) return {};
  std::string route = result.api == "gl" ? "gl/register" : "vulkan/host-sync";
  if (frames.uses_semaphores()) route = result.api == "gl" ? "gl/external" : "vulkan/timeline";
  std::vector<std::string> words{"interopbench", "advise", "--today",
                                 goes_through_host ? result.api + "/staged" : route};

  const bool consumes = goes_through_host
                            ? 2 * steady.mean(Sum::to_host_bytes) < steady.mean(Sum::host_copy_bytes)
                            : 2 * steady.mean(Sum::from_array_bytes) > steady.mean(Sum::array_copy_bytes);
  if (consumes) words.insert(words.end(), {"--workload", "consume"});
  if (steady.frequency(Sum::array_copy_us) > 0.5) words.insert(words.end(), {"--method", "memcpy"});
  if (goes_through_host)
    words.insert(words.end(), {"--size", picture_of(steady.usual(Sum::host_copy_bytes))});
  if (!result.shared.empty()) add_surfaces(words, result, route == "gl/register");

  // The workload makes the copies itself.
  const double cuda_us = steady.usual(Sum::cuda_work_us) - steady.usual(Sum::array_copy_us) -
                         (goes_through_host ? steady.usual(Sum::host_copy_us) : 0) -
                         steady.a_frame(Sum::stall_in_kernels_us);
  // With no present to end it, graphics' turn may be all waiting.
  const bool knows_drawing = result.frames_from == "presents" || steady.share(Sum::with_bound_drawing) < 0.5;
  const double drawing_us = knows_drawing ? steady.usual(Sum::drawing_us) : 0;
  for (const auto& [flag, us] : {std::pair("--cuda-ms", cuda_us), {"--graphics-ms", drawing_us}}) {
    if (us >= 50)
      words.insert(words.end(), {flag, fmt::format("{:.3g}", std::min(us / 1000, max_hand_off_ms / 2))});
  }
  const double frame_us = steady.usual(Sum::frame_us) / std::max(steady.frequency(Sum::cuda_work_us), 0.01);
  // Time that may be drawing is no sign of a pace. But a stall is one, and advise sees it only in paced
  // frames.
  const bool stalls = steady.frequency(Sum::stall_us) > 0.5;
  const double used_us = steady.usual(Sum::cuda_work_us) +
                         (stalls ? drawing_us : steady.usual(Sum::drawing_us)) + steady.usual(Sum::gaps_us) +
                         steady.usual(Sum::register_us);
  const double hz = std::round(1e6 / frame_us);
  if (used_us < 0.85 * frame_us && hz >= 1 && hz <= 500)
    words.insert(words.end(), {"--hz", fmt::format("{}", hz)});
  return words;
}

}  // namespace interopbench::harness::watch
