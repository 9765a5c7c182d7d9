#pragma once

#include <random>

#include "watch/analysis/steps.hpp"

namespace interopbench::harness::watch {

/// Like frames. Its memory is bounded: it counts them all, and keeps a fair sample.
class Phase {
 public:
  explicit Phase(const Frame& first) : outline_(first.outline), first_handles_(first.handles) {}

  [[nodiscard]] bool takes(const Frame& frame) const;
  /// `number` is its place among all the program's frames.
  void add(const Frame& frame, std::uint64_t number);

  [[nodiscard]] const Outline& outline() const { return outline_; }
  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  /// False for frames that come singly among others, as at a resize.
  [[nodiscard]] bool is_steady() const { return 2 * runs_ <= frames_; }
  /// Those with all their times, if there are any.
  [[nodiscard]] const std::vector<Frame>& sample() const {
    return timed_.frames.empty() ? untimed_.frames : timed_.frames;
  }
  /// With every frame as long as the median, so that neither a slow start nor a pause counts.
  [[nodiscard]] double total_us() const;
  /// How many more registrations and imports are alive after its last frame than after its first.
  [[nodiscard]] std::uint64_t handles_gained() const {
    return last_handles_ - std::min(last_handles_, first_handles_);
  }

  /// Where to put the steps of the frame that was just added. Null for most frames.
  [[nodiscard]] Recipe* place_for_recipe();
  /// That of the frame which is most like `typical`. Null where none was timed.
  [[nodiscard]] const Recipe* recipe_like(const Frame& typical) const;

  SharedObjects surfaces;

 private:
  struct Sample {
    std::vector<Frame> frames;
    std::uint64_t offered = 0;
    std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same events give the same figures.

    void offer(const Frame& frame);
  };

  Outline outline_;
  std::uint64_t frames_ = 0;
  std::uint64_t runs_ = 0;
  std::uint64_t last_number_ = 0;
  double usual_work_us_ = 0;
  std::uint64_t first_handles_;
  std::uint64_t last_handles_ = 0;
  Sample timed_;
  Sample untimed_;
  std::vector<Recipe> recipes_;
};

/// The mean of the frames of about the median length, scaled to that length. Its other fields are the median
/// frame's.
[[nodiscard]] Frame typical_frame(const std::vector<Frame>& sample);

}  // namespace interopbench::harness::watch
