#pragma once

#include <map>

#include "catalog/user_frame.hpp"
#include "support/text.hpp"
#include "watch/analysis/frame.hpp"

namespace interopbench::harness::watch {

/// The surfaces of one frame's steps: those that it shares, and those that it takes through the host.
class FrameSurfaces {
 public:
  FrameSurfaces(Calls calls, std::size_t first, std::size_t last, FrameActivities activities);

  [[nodiscard]] const std::vector<FrameSurface>& all() const { return all_; }

  /// A semaphore stands for all that are shared.
  [[nodiscard]] SurfaceList handed_over(const Call& call) const;
  [[nodiscard]] SurfaceList registered(const Call& call) const { return places_of(call.surfaces); }
  /// None where it copies less than half of one.
  [[nodiscard]] SurfaceList copied_whole(const Call& call) const;
  /// Those whose trip through the host that call is one half of.
  [[nodiscard]] SurfaceList trip_in(std::size_t call) const {
    return trips_.contains(call) ? trips_.at(call) : SurfaceList{};
  }
  [[nodiscard]] bool sees_both_halves(std::size_t surface) const { return !contains(half_seen_, surface); }

 private:
  [[nodiscard]] SurfaceList places_of(const SharedObjects& objects) const;
  void add_shared(Calls calls);
  void add_trips(Calls calls, FrameActivities activities, Direction direction);
  std::size_t add(FrameSurface surface);

  std::vector<FrameSurface> all_;
  std::map<std::uint64_t, std::size_t> shared_;  ///< By identity.
  std::map<std::size_t, SurfaceList> trips_;     ///< By call.
  SurfaceList half_seen_;
};

}  // namespace interopbench::harness::watch
