#include "measure/case_resources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "catalog/routes.hpp"
#include "route/platform.hpp"

namespace interopbench::harness {
namespace {

void refuse_if(const Refusal& refusal) {
  if (refusal) refuse(*refusal);
}

void require_room(double needed, std::uint64_t free, std::string_view where) {
  // Drivers need some for themselves.
  if (needed <= 0.9 * static_cast<double>(free)) return;
  refuse(
      fmt::format("the case needs {:.0f} MB of {} memory and {:.0f} MB are free: use a smaller size, count, "
                  "batch or ring",
                  needed / 1e6, where, static_cast<double>(free) / 1e6));
}

}  // namespace

void refuse(const std::string& reason) { throw Error(ErrorKind::unsupported, reason); }

void SharedPool::allocate() {
  entries_.resize(groups_ * members_);
  pointers_.resize(entries_.size());
  for (std::size_t i = 0; i < entries_.size(); ++i) create(i, descs_[i % descs_.size()].extent);
}

void SharedPool::destroy(std::size_t index) {
  entries_[index].resource.reset();
  entries_[index].surface.reset();
  pointers_[index] = nullptr;
}

void SharedPool::create(std::size_t index, Extent size) {
  SurfaceDesc desc = descs_[index % descs_.size()];
  desc.extent = size;
  Entry& entry = entries_[index];
  entry.surface = device_.create(desc);
  entry.resource = graphics_.wrap(*entry.surface);
  pointers_[index] = entry.surface.get();
}

double CaseResources::footprint(const Descs& descs, std::size_t count) const {
  // A GPU gives even a tiny shared allocation a large page of its own.
  const std::uint64_t min_bytes =
      graphics_.device().compute().kind() == ComputeKind::cpu ? 1U << 16 : 1U << 21;
  double bytes = 0;
  for (const SurfaceDesc& desc : descs) bytes += static_cast<double>(std::max(desc.bytes(), min_bytes));
  return bytes * static_cast<double>(count) / static_cast<double>(descs.size());
}

SharedPool& CaseResources::reserve_shared(Device& device, Descs descs, std::size_t groups,
                                          std::size_t members) {
  for (SurfaceDesc& desc : descs) desc.pageable = pageable_;
  for (const SurfaceDesc& desc : descs) refuse_if(device.why_not(desc));
  // A staged surface also has a copy in host memory, and one on CUDA's side.
  const bool staged = route_named(device.route()).is_staged();
  const std::size_t count = groups * members;
  device_bytes_ += footprint(descs, count) * (staged ? 2 : 1);
  objects_ += count * (staged ? 2 : 1);
  host_bytes_ += staged ? footprint(descs, count) * 2 : 0;
  return shared_.emplace_back(graphics_, device, std::move(descs), groups, members);
}

CudaPool& CaseResources::reserve_cuda(Descs descs, std::size_t count) {
  for (const SurfaceDesc& desc : descs) refuse_if(why_invalid(desc));
  device_bytes_ += footprint(descs, count);
  if (graphics_.device().compute().kind() == ComputeKind::vulkan_queue) objects_ += count;
  return cuda_.emplace_back(CudaPool{std::move(descs), count});
}

GraphicsPool& CaseResources::reserve_graphics(Descs descs, std::size_t count) {
  if (count > 0) {
    for (const SurfaceDesc& desc : descs) {
      refuse_if(why_invalid(desc));
      refuse_if(graphics_.why_not(desc));
    }
    device_bytes_ += footprint(descs, count);
  }
  objects_ += count;
  return private_.emplace_back(GraphicsPool{std::move(descs), count});
}

void CaseResources::require_pass(Pass pass, const SurfaceDesc& desc) {
  const PassSupport support = graphics_.support(pass, desc);
  refuse_if(support.refusal);
  if (!support.equivalent.empty()) note(support.equivalent);
}

void CaseResources::note(const std::string& text) {
  if (std::find(notes_.begin(), notes_.end(), text) == notes_.end()) notes_.push_back(text);
}

void CaseResources::allocate() {
  Compute& compute = graphics_.device().compute();
  if (compute.kind() == ComputeKind::cpu) {
    require_room(device_bytes_ + host_bytes_, free_host_bytes(), "host");
  } else {
    free_before_ = compute.free_bytes();
    require_room(device_bytes_, free_before_, "GPU");
    require_room(host_bytes_, free_host_bytes(), "host");
  }
  if (objects_ > graphics_.max_objects()) {
    refuse(fmt::format(
        "the case needs {} allocations and the driver allows {}: use a smaller count, batch or ring",
        objects_, graphics_.max_objects()));
  }
  for (SharedPool& pool : shared_) pool.allocate();
  for (CudaPool& pool : cuda_) {
    for (std::size_t i = 0; i < pool.count; ++i)
      pool.items.push_back(compute.allocate(pool.descs[i % pool.descs.size()]));
  }
  for (GraphicsPool& pool : private_) {
    for (std::size_t i = 0; i < pool.count; ++i)
      pool.items.push_back(graphics_.create(pool.descs[i % pool.descs.size()]));
  }
}

std::uint64_t CaseResources::gpu_bytes() const {
  if (free_before_ == 0) return 0;
  return free_before_ - std::min(free_before_, graphics_.device().compute().free_bytes());
}

std::vector<SharedSurface*> CaseResources::all_surfaces() const {
  std::vector<SharedSurface*> surfaces;
  for (const SharedPool& pool : shared_) {
    if (&pool.device() == &graphics_.device())
      surfaces.insert(surfaces.end(), pool.all().begin(), pool.all().end());
  }
  return surfaces;
}

}  // namespace interopbench::harness
