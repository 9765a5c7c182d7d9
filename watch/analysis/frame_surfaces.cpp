#include "watch/analysis/frame_surfaces.hpp"

#include "catalog/values.hpp"
#include "watch/analysis/shapes.hpp"

namespace interopbench::harness::watch {
namespace {

FrameSurface buffer_of(std::uint64_t bytes) {
  const auto elements = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(bytes / 4, 1, 1U << 31));
  return {"", Resource::buffer, Format::rgba8, fold_length({elements, 0, 0}, Format::rgba8)};
}

FrameSurface surface_of(const tracer::Shape& shape) {
  if (shape.width == 0) return buffer_of(shape.bytes);
  const Format format = texture_format(format_of(shape).value_or(Format::rgba8));
  return {"", resource_of(shape), info(format).kind == ChannelKind::depth ? Format::r32f : format,
          extent_of(shape)};
}

/// The driver converts three channels on the CPU, which is in the call's time.
FrameSurface surface_of(const tracer::Transferred& transfer) {
  if (transfer.width == 0 || transfer.height == 0) return buffer_of(transfer.bytes);
  const std::map<std::uint64_t, Format> formats{
      {1, Format::r8}, {2, Format::rg8}, {8, Format::rgba16f}, {16, Format::rgba32f}};
  const auto format = formats.find(transfer.bytes / transfer.width / transfer.height);
  return {"",
          Resource::texture2d,
          format == formats.end() ? Format::rgba8 : format->second,
          {transfer.width, transfer.height, 1}};
}

}  // namespace

FrameSurfaces::FrameSurfaces(Calls calls, std::size_t first, std::size_t last, FrameActivities activities) {
  const Calls own = calls.subspan(first, last - first);
  if (std::any_of(own.begin(), own.end(),
                  [](const Call& call) { return call.is<tracer::Acquired, tracer::Released>(); }))
    add_shared(own);
  for (const Direction direction : {Direction::to_graphics, Direction::to_cuda})
    add_trips(calls, activities, direction);
}

std::size_t FrameSurfaces::add(FrameSurface surface) {
  surface.name =
      fmt::format("{}{}", surface.resource == Resource::buffer ? "buffer" : "image", all_.size() + 1);
  all_.push_back(surface);
  return all_.size() - 1;
}

/// Only a copy or a promise shows which way the data go. Without either, CUDA is taken to write.
void FrameSurfaces::add_shared(Calls calls) {
  std::map<std::uint64_t, std::array<bool, 2>> copies;  // Out of it, and into it.
  for (const Call& call : calls) {
    if (call.is<tracer::Copied>() && !call.surfaces.empty())
      copies[call.surfaces.front()->identity].at(call.writes_surface) = true;
  }
  for (const auto& object : surfaces_in(calls)) {
    FrameSurface surface = surface_of(object->shape);
    const auto [is_read, is_written] = copies[object->identity];
    if (is_read || object->promise == tracer::Promise::read_only)
      surface.direction = is_written ? Direction::both : Direction::to_cuda;
    shared_[object->identity] = add(surface);
  }
}

/// Graphics' halves say what the surfaces are, and CUDA's take them in order.
void FrameSurfaces::add_trips(Calls calls, FrameActivities activities, Direction direction) {
  const bool to_cuda = direction == Direction::to_cuda;
  std::vector<std::size_t> cudas;
  std::vector<std::size_t> graphics;
  for (const Activity* activity : activities) {
    const Call& call = calls[activity->call];
    if (activity->kind == Activity::Kind::host_copy &&
        (call.work.front().what.job == Job::from_host) == to_cuda)
      add_once(cudas, activity->call);
    if (activity->kind == Activity::Kind::host_transfer &&
        call.as<tracer::Transferred>()->is_readback == to_cuda)
      graphics.push_back(activity->call);
  }
  const std::size_t count = graphics.empty() || cudas.empty() ? cudas.size() : graphics.size();
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t cudas_call = cudas[i * cudas.size() / count];
    const tracer::Worked& copy = calls[cudas_call].work.front().what;
    FrameSurface surface =
        graphics.empty() ? buffer_of(copy.bytes) : surface_of(*calls[graphics[i]].as<tracer::Transferred>());
    surface.direction = direction;
    surface.through = copy.is_pageable ? Through::host : Through::pinned_host;
    const std::size_t place = add(surface);
    trips_[cudas_call].push_back(place);
    (graphics.empty() ? half_seen_ : trips_[graphics[i]]).push_back(place);
  }
}

SurfaceList FrameSurfaces::places_of(const SharedObjects& objects) const {
  SurfaceList places;
  for (const auto& object : objects) {
    if (shared_.contains(object->identity)) add_once(places, shared_.at(object->identity));
  }
  return places;
}

SurfaceList FrameSurfaces::handed_over(const Call& call) const {
  SurfaceList places = places_of(call.surfaces);
  for (std::size_t place = 0; call.surfaces.empty() && place < shared_.size(); ++place)
    places.push_back(place);
  return places;
}

SurfaceList FrameSurfaces::copied_whole(const Call& call) const {
  const SurfaceList places =
      call.work.size() == 1 && !call.work.front().crosses_bus() ? places_of(call.surfaces) : SurfaceList{};
  return !places.empty() && 2 * call.work.front().what.bytes >= all_[places.front()].desc().bytes()
             ? places
             : SurfaceList{};
}

}  // namespace interopbench::harness::watch
