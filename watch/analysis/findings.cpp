#include "watch/analysis/findings.hpp"

#include <cmath>

#include "advice/advice.hpp"
#include "support/text.hpp"

namespace interopbench::harness::watch {
namespace {

using MaybeFinding = std::optional<WatchFinding>;

class Search {
 public:
  Search(const Phase& phase, const Frame& typical, const PhaseResult& result)
      : phase_(phase),
        frame_(typical),
        outline_(phase.outline()),
        parts_(result.parts_us),
        is_timed_(result.untimed.empty()) {}

  [[nodiscard]] MaybeFinding many_hand_offs() const {
    // A few hand-offs with drawing between them may each need what the last one made, and so may passes that
    // take turns on one surface.
    const bool could_be_one =
        (outline_.hand_offs >= 4 && outline_.surfaces > 1) || frame_.turns_after_no_drawing > 0;
    if (!is_timed_ || !could_be_one || outline_.hand_offs < 2 ||
        !matters(switching_us() - 2.5 * frame_.switch_us - 10.0 * outline_.surfaces))
      return {};
    return finding(
        "many-hand-offs", switching_us(), fmt::format("{} hand-offs a frame cost you", outline_.hand_offs),
        "The GPU switches between CUDA's context and graphics' twice for each hand-off, however small the "
        "surface.",
        fmt::format("{}. Where a later kernel needs what was drawn in between, do all the drawing first.",
                    frame_.uses_semaphores
                        ? "Wait once, run all the kernels, and signal once"
                        : "Map them in one call, run all the kernels, and unmap them in one call"));
  }

  [[nodiscard]] MaybeFinding late_acquire() const {
    if (!is_late()) return {};
    return finding(
        "late-acquire", extra_switches_us(),
        fmt::format("CUDA works for {:.2f} ms before it acquires the surfaces, and the switches that this "
                    "adds cost you",
                    frame_.work_before_acquire_us / 1000),
        "The acquire needs a signal from graphics, so the GPU leaves CUDA's work for graphics' context and "
        "comes back.",
        fmt::format("Acquire before the frame's first kernel, or when the frame before has been shown. Past "
                    "about 2 ms of "
                    "kernels, also call cudaStreamSynchronize just before you {}: neither pays alone then.",
                    hand_back()));
  }

  [[nodiscard]] MaybeFinding stall() const {
    if (is_late() || outline_.hand_offs == 0 || !matters(parts_.stall)) return {};
    return finding(
        "stall", parts_.stall, "With all its work queued, CUDA stands still for",
        "Once CUDA has had the GPU for about 2 ms, the GPU turns to graphics, which is only waiting for "
        "CUDA, and back.",
        fmt::format("Try cudaStreamSynchronize just before you {}. It does not pay in every frame.",
                    hand_back()));
  }

  [[nodiscard]] MaybeFinding register_every_frame() const {
    // The calls also wait for queued work, which no remedy shortens.
    const double us = frame_.spent.of(Spent::in_registering);
    if (outline_.registrations == 0 || !phase_.is_steady() || !matters(us)) return {};
    return finding(
        "register-every-frame", us,
        fmt::format("A frame has {}. Doing and undoing that leaves the GPU idle for",
                    counted(outline_.registrations, frame_.uses_semaphores ? "import" : "registration")),
        "Sharing an object with CUDA is set-up work, far slower than a hand-off.",
        fmt::format("{} each object once, keep its handle, and do it again only after a resize.",
                    frame_.uses_semaphores ? "Import" : "Register"));
  }

  [[nodiscard]] MaybeFinding leak() const {
    if (outline_.registrations == 0 ||
        phase_.handles_gained() < std::max<std::uint64_t>(8, phase_.frames() / 2))
      return {};
    return WatchFinding{"leak",
                        fmt::format("In {}, {} more registrations or imports were made than undone.",
                                    counted(phase_.frames(), "frame"), phase_.handles_gained()),
                        0, "Each one that is never undone keeps memory and handles, until a call fails.",
                        "Share each object once and keep its handle. Undo it before you delete the object or "
                        "share it again."};
  }

  [[nodiscard]] MaybeFinding memcpy_to_array() const {
    const double us = frame_.spent.of(Spent::array_copies);
    // A small copy is mostly its launch, which a kernel has too.
    if (!matters(us) || frame_.array_copy_bytes < 1'000'000) return {};
    return finding(
        "memcpy-to-array", us,
        fmt::format("Copying {:.1f} MB a frame between linear memory and a shared array takes",
                    static_cast<double>(frame_.array_copy_bytes) / 1e6),
        "cudaMemcpy can reach an array far more slowly than a kernel does.",
        "Let your kernel use the array through a surface object, or copy with a kernel as CopyKernels does.");
  }

  [[nodiscard]] MaybeFinding host_round_trip() const {
    if (!matters(parts_.host_copies)) return {};
    return finding(
        "host-round-trip", parts_.host_copies,
        fmt::format("{:.1f} MB a frame go from {} through {} memory. {}",
                    static_cast<double>(frame_.host_copy_bytes) / 1e6,
                    frame_.reads_from_graphics ? "graphics to CUDA" : "CUDA to graphics",
                    frame_.has_pageable_copy ? "pageable" : "page-locked",
                    frame_.sees_graphics_half ? "Both halves of that trip take"
                                              : "Graphics' half cannot be seen, and CUDA's alone takes"),
        "If these are the same data on both sides, they cross the bus twice.",
        "Share the texture or buffer with CUDA instead. A hand-off has a cost too, so measure whether it "
        "pays at this size.");
  }

  [[nodiscard]] MaybeFinding unmapped_array() const {
    if (frame_.unmapped_copies == 0) return {};
    return WatchFinding{
        "unmapped-array",
        fmt::format("CUDA copies {:.1f} MB a frame to or from an array that is not mapped.",
                    static_cast<double>(frame_.array_copy_bytes) / 1e6),
        0,
        "An array is valid only from its map to its unmap. Outside that, nothing orders CUDA and graphics, "
        "so a frame can tear, and another driver may fail.",
        "Map the texture in each frame, ask for its array again, and unmap it before you draw."};
  }

 private:
  [[nodiscard]] bool matters(double us) const { return us > least_worth_us(frame_.length_us); }
  [[nodiscard]] double switching_us() const { return parts_.gaps - frame_.spent.of(Spent::in_registering); }
  [[nodiscard]] const char* hand_back() const {
    return frame_.uses_semaphores ? "signal and submit" : "unmap";
  }

  /// Beyond the two that each turn has.
  [[nodiscard]] double extra_switches_us() const {
    return switching_us() + parts_.stall - 2 * frame_.switch_us * outline_.turns - 10.0 * outline_.surfaces;
  }

  [[nodiscard]] bool is_late() const {
    return is_timed_ && frame_.work_before_acquire_us > 200 && extra_switches_us() > frame_.switch_us &&
           matters(extra_switches_us());
  }

  [[nodiscard]] WatchFinding finding(const char* code, double us, const std::string& lead, std::string cause,
                                     std::string remedy) const {
    return {code, fmt::format("{} {:.2f} of your {:.2f} ms.", lead, us / 1000, frame_.length_us / 1000),
            std::round(us) / 1000, std::move(cause), std::move(remedy)};
  }

  const Phase& phase_;
  const Frame& frame_;
  const Outline& outline_;
  const Parts& parts_;
  bool is_timed_;
};

}  // namespace

std::vector<WatchFinding> findings_of(const Phase& phase, const Frame& typical, const PhaseResult& result) {
  const Search search(phase, typical, result);
  std::vector<WatchFinding> findings;
  for (const MaybeFinding& finding :
       {search.many_hand_offs(), search.late_acquire(), search.stall(), search.register_every_frame(),
        search.leak(), search.memcpy_to_array(), search.host_round_trip(), search.unmapped_array()}) {
    if (finding) findings.push_back(*finding);
  }
  std::stable_sort(findings.begin(), findings.end(),
                   [](const auto& a, const auto& b) { return a.ms_per_frame > b.ms_per_frame; });
  return findings;
}

}  // namespace interopbench::harness::watch
