#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "graphics/graphics.hpp"

namespace interopbench::harness {

/// The descriptions of a pool's items, which take them in turn.
using Descs = std::vector<SurfaceDesc>;

/// Shared surfaces, each with its resource.
class SharedPool {
 public:
  SharedPool(Graphics& graphics, Device& device, Descs descs, std::size_t groups, std::size_t members)
      : graphics_(graphics), device_(device), descs_(std::move(descs)), groups_(groups), members_(members) {}

  [[nodiscard]] Device& device() const { return device_; }
  /// A pool is a row of groups, such as an input and its output.
  [[nodiscard]] Surfaces groups(std::size_t first, std::size_t count) const {
    return Surfaces(pointers_).subspan(first * members_, count * members_);
  }
  [[nodiscard]] Surfaces all() const { return pointers_; }
  [[nodiscard]] SharedSurface& surface(std::size_t group, std::size_t member = 0) const {
    return *pointers_[group * members_ + member];
  }
  [[nodiscard]] GraphicsResource& resource(std::size_t group, std::size_t member = 0) const {
    return *entries_[group * members_ + member].resource;
  }

  void allocate();
  /// Both sides are idle.
  void destroy(std::size_t index);
  void create(std::size_t index, Extent size);

 private:
  struct Entry {
    Surface surface;
    std::unique_ptr<GraphicsResource> resource;
  };

  Graphics& graphics_;
  Device& device_;
  Descs descs_;
  std::size_t groups_;
  std::size_t members_;
  std::vector<Entry> entries_;
  std::vector<SharedSurface*> pointers_;
};

/// Memory or images that are private to one side.
template <class Item>
struct PrivatePool {
  Descs descs;
  std::size_t count = 0;
  std::vector<std::unique_ptr<Item>> items = {};

  [[nodiscard]] Item& operator[](std::size_t index) const { return *items[index]; }
};
using CudaPool = PrivatePool<Storage>;
using GraphicsPool = PrivatePool<GraphicsResource>;

/// All that one case holds. A workload reserves what it needs, and each call throws Error (unsupported) if
/// the route cannot meet it. Pools stay empty until `allocate`, so a refused case has allocated nothing.
class CaseResources {
 public:
  explicit CaseResources(Graphics& graphics) : graphics_(graphics) {}

  /// For the surfaces that are reserved from now on.
  void stage_through_pageable(bool pageable) { pageable_ = pageable; }
  [[nodiscard]] SharedPool& reserve_shared(Descs descs, std::size_t groups, std::size_t members = 1) {
    return reserve_shared(graphics_.device(), std::move(descs), groups, members);
  }
  [[nodiscard]] SharedPool& reserve_shared(Device& device, Descs descs, std::size_t groups,
                                           std::size_t members = 1);
  [[nodiscard]] CudaPool& reserve_cuda(Descs descs, std::size_t count);
  [[nodiscard]] GraphicsPool& reserve_graphics(Descs descs, std::size_t count);
  void require_pass(Pass pass, const SurfaceDesc& desc);
  void require_pass(Pass pass, const Descs& descs) {
    for (const SurfaceDesc& desc : descs) require_pass(pass, desc);
  }
  void note(const std::string& text);

  void allocate();
  /// What the GPU has less free than before `allocate`. It is 0 with no GPU.
  [[nodiscard]] std::uint64_t gpu_bytes() const;

  /// Those of the route's own device.
  [[nodiscard]] std::vector<SharedSurface*> all_surfaces() const;
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  [[nodiscard]] double footprint(const Descs& descs, std::size_t count) const;

  Graphics& graphics_;
  bool pageable_ = false;
  double device_bytes_ = 0;
  std::uint64_t free_before_ = 0;
  double host_bytes_ = 0;
  std::uint64_t objects_ = 16;  ///< A few are the harness's own.
  std::vector<std::string> notes_;
  std::deque<SharedPool> shared_;
  std::deque<CudaPool> cuda_;
  std::deque<GraphicsPool> private_;
};

/// Ends the case as `unsupported`.
[[noreturn]] void refuse(const std::string& reason);

}  // namespace interopbench::harness
