#pragma once

#include "measure/outcome.hpp"
#include "watch/analysis/tally.hpp"
#include "watch/analysis/turn_times.hpp"

namespace interopbench::harness::watch {

/// Cuts one process' calls and work into turns, and those into frames.
class Frames final : public Listener {
 public:
  struct Cut {
    std::string_view by;  ///< "presents", "hand-offs" or "host copies".
    const Tally& tally;
  };

  void on(const Call& call) override;
  void on(const Activity& work) override;

  /// By the presents, where those go with the hand-offs, and otherwise by what repeats.
  [[nodiscard]] Cut cut() const;
  /// The API that CUDA shares with, or else the one that the program draws with.
  [[nodiscard]] Api api() const { return sharing_api_ != Api::none ? sharing_api_ : drawing_api_; }
  [[nodiscard]] bool uses_semaphores() const { return uses_semaphores_; }
  /// How many of each kind of surface were shared at the last hand-off or present.
  [[nodiscard]] const std::map<tracer::Shape, std::uint32_t>& shapes() const { return shapes_; }
  [[nodiscard]] bool has_shared() const { return sharing_api_ != Api::none; }
  /// The last turns, on the tracks "CPU", "CUDA" and "graphics".
  [[nodiscard]] std::vector<TraceSlice> trace() const;

 private:
  struct Shared {
    tracer::Shape shape;
    std::uint64_t name = 0;
    bool was_acquired = false;
  };

  void add(Sum sum, double amount);
  void note_registration(const Event& event);
  void note_shapes();
  void acquire(const Call& call);
  void release(const Call& call);
  void note_graphics(const Call& call);
  void begin_turn(const Event& event, std::uint64_t key);
  void end_turn(const CudaTurn& turn);
  [[nodiscard]] std::uint32_t frames_in_period() const;
  void add_slice(const char* track, const char* name, double begin, double end);

  Tally by_presents_;
  Tally by_hand_offs_;
  Tally by_host_copies_;
  Repetition hand_offs_;
  Repetition host_copies_;
  std::vector<double> period_spans_;  ///< Graphics' spans in the present period of hand-offs.

  std::map<std::uint64_t, Shared> shared_;
  std::map<tracer::Shape, std::uint32_t> shapes_;
  bool shapes_changed_ = false;
  std::optional<CudaTurn> turn_;
  bool has_launched_ = false;  ///< Since the last acquire or release.
  std::uint64_t last_context_ = 0;
  std::uint64_t last_key_ = 0;
  std::optional<Stamp> last_submit_end_;
  std::optional<Stamp> last_present_;
  double work_end_ = 0;
  double turn_end_ = 0;  ///< Unlike `work_end_`, it leaves out streams that the hand-offs do not order.
  Api sharing_api_ = Api::none;
  Api drawing_api_ = Api::none;
  bool uses_semaphores_ = false;
  std::deque<TraceSlice> slices_;
};

}  // namespace interopbench::harness::watch
