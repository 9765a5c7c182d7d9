#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "graphics/graphics.hpp"

namespace interopbench::harness {

/// Shared surfaces, each with its resource.
class SharedPool {
 public:
  SharedPool(Graphics& graphics, std::vector<SurfaceDesc> group, std::size_t groups)
      : graphics_(graphics), group_(std::move(group)), groups_(groups) {}

  /// A pool is a row of like groups, such as an input and its output.
  [[nodiscard]] Surfaces groups(std::size_t first, std::size_t count) const {
    return Surfaces(pointers_).subspan(first * group_.size(), count * group_.size());
  }
  [[nodiscard]] Surfaces all() const { return pointers_; }
  [[nodiscard]] SharedSurface& surface(std::size_t group, std::size_t member = 0) const {
    return *pointers_[group * group_.size() + member];
  }
  [[nodiscard]] GraphicsResource& resource(std::size_t group, std::size_t member = 0) const {
    return *entries_[group * group_.size() + member].resource;
  }

  void allocate();
  /// Both sides are idle.
  void destroy(std::size_t index);
  void create(std::size_t index, const SurfaceDesc& desc);

 private:
  struct Entry {
    Surface surface;
    std::unique_ptr<GraphicsResource> resource;
  };

  Graphics& graphics_;
  std::vector<SurfaceDesc> group_;
  std::size_t groups_;
  std::vector<Entry> entries_;
  std::vector<SharedSurface*> pointers_;
};

/// Memory or images of one description that are private to one side.
template <class Item>
struct PrivatePool {
  SurfaceDesc desc;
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

  [[nodiscard]] SharedPool& reserve_shared(std::vector<SurfaceDesc> group, std::size_t groups);
  [[nodiscard]] CudaPool& reserve_cuda(const SurfaceDesc& desc, std::size_t count);
  [[nodiscard]] GraphicsPool& reserve_graphics(const SurfaceDesc& desc, std::size_t count);
  void require_pass(Pass pass, const SurfaceDesc& desc);
  void note(const std::string& text);

  void allocate();

  [[nodiscard]] std::vector<SharedSurface*> all_surfaces() const;
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  [[nodiscard]] double footprint(const SurfaceDesc& desc, std::size_t count) const;

  Graphics& graphics_;
  double device_bytes_ = 0;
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
