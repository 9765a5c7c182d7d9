#include "watch/analysis/findings.hpp"

#include <cmath>

#include "route/cuda_check.hpp"
#include "support/text.hpp"
#include "system/diagnosis.hpp"
#include "watch/analysis/steady.hpp"

namespace interopbench::harness::watch {
namespace {

using MaybeFinding = std::optional<WatchFinding>;

double as_ms(double us) { return std::round(us) / 1000; }

std::string of_frame(double us, const Steady& steady) {
  return fmt::format("{:.2f} of your {:.2f} ms", us / 1000, steady.usual(Sum::frame_us) / 1000);
}

MaybeFinding many_hand_offs(const Steady& steady, const WatchResult& result) {
  // More than any one hand-off takes.
  constexpr double slow_turn_us = 1000;
  const double hand_offs = steady.usual(Sum::hand_offs);
  const double turns = steady.usual(Sum::turns);
  const double gaps_us = result.median_us("gaps_us").value_or(0) * steady.frequency(Sum::turns);
  // A few hand-offs with drawing between them may each need what the last one made.
  // Passes that take turns on one surface depend on each other.
  const bool has_many_surfaces = hand_offs >= 4 && (turns < 2 || steady.share(Sum::on_last_surface) < 0.5);
  const bool could_be_one = has_many_surfaces || steady.share(Sum::after_no_drawing) > 0.4;
  if (hand_offs < 2 || !could_be_one || gaps_us < 100 || steady.share(Sum::in_other_context) > 0.1 ||
      (turns < 2 && gaps_us < slow_turn_us))
    return {};
  const double remaining = gaps_us / turns > slow_turn_us ? hand_offs : turns;
  return WatchFinding{
      "many-hand-offs",
      fmt::format("{:g} hand-offs a frame cost you {}.", hand_offs, of_frame(gaps_us, steady)),
      as_ms(gaps_us),
      "The GPU switches between CUDA's context and graphics' twice for each hand-off, however small the "
      "surface.",
      fmt::format(
          "{}. Where a later kernel needs what was drawn in between, do all the drawing first.{}",
          result.api == "gl" ? "Map them in one call, run all the kernels, and unmap them in one call"
                             : "Wait once, run all the kernels, and signal once",
          result.frames_from == "presents"
              ? ""
              : " The program presents nothing, so these may be the frames of a ring, which are no fault."),
      as_ms(gaps_us * (1 - 1 / remaining))};
}

MaybeFinding register_every_frame(const Steady& steady, const Frames& frames) {
  // A window that is resized now and then registers anew too.
  if (steady.frequency(Sum::registrations) < 0.5) return {};
  const double us = steady.a_frame(Sum::register_us);
  const bool imports = frames.uses_semaphores() || frames.api() == Api::vulkan;
  return WatchFinding{
      "register-every-frame",
      fmt::format("A frame has {}. Doing and undoing that holds the CPU for {}.",
                  counted(static_cast<std::size_t>(std::ceil(steady.usual(Sum::registrations))),
                          imports ? "import" : "registration"),
                  of_frame(us, steady)),
      as_ms(us),
      "Sharing an object with CUDA is set-up work, far slower than a hand-off.",
      fmt::format("{} each object once, keep its handle, and do it again only after a resize.",
                  imports ? "Import" : "Register"),
      as_ms(us)};
}

MaybeFinding memcpy_to_array(const Steady& steady) {
  const double us = steady.a_frame(Sum::array_copy_us);
  // A shorter copy is mostly its launch, which a kernel has too.
  if (us < 15 || steady.usual(Sum::array_copy_bytes) < 1e6) return {};
  return WatchFinding{
      "memcpy-to-array",
      fmt::format("Copying {:.1f} MB a frame between linear memory and an array takes {}.",
                  steady.usual(Sum::array_copy_bytes) / 1e6, of_frame(us, steady)),
      as_ms(us),
      "cudaMemcpy reaches an array at about a third of the speed of a kernel.",
      "Let your kernel use the array through a surface object, or copy with a kernel as CopyKernels does.",
      as_ms(us * 2 / 3)};
}

MaybeFinding stall(const Steady& steady, const Frames& frames) {
  if (steady.frequency(Sum::stall_us) <= 0.5 * steady.frequency(Sum::turns)) return {};
  const double us = steady.a_frame(Sum::stall_us);
  return WatchFinding{
      "stall",
      fmt::format("CUDA's turn stands still for {}, with all its work queued.", of_frame(us, steady)),
      as_ms(us),
      "Once CUDA has had the GPU for about 2 ms, the GPU turns to graphics, which is only waiting for CUDA, "
      "and back.",
      fmt::format("Try cudaStreamSynchronize just before you {}. It does not pay in every frame, so let the "
                  "advise command below measure it first. A kernel with one launch that has more work than "
                  "its others looks the same.",
                  frames.uses_semaphores() ? "signal and submit" : "unmap"),
      as_ms(us)};
}

MaybeFinding host_round_trip(const Steady& steady, const Frames& frames) {
  const double us = steady.a_frame(Sum::host_copy_us);
  // Shorter copies cost less than the hand-off that would replace them.
  if (frames.has_shared() || frames.api() == Api::none || us < 100) return {};
  const bool to_host = 2 * steady.mean(Sum::to_host_bytes) >= steady.mean(Sum::host_copy_bytes);
  return WatchFinding{
      "host-round-trip",
      fmt::format(
          "CUDA copies {:.1f} MB a frame {} the host, which takes {}, and shares nothing with graphics.",
          steady.usual(Sum::host_copy_bytes) / 1e6, to_host ? "to" : "from", of_frame(us, steady)),
      as_ms(us),
      "If these are the pixels that graphics uses, they cross the bus twice, and graphics' half of the trip "
      "comes on top.",
      "Share the texture or buffer with CUDA instead. A hand-off has a cost too, so let the advise command "
      "below say whether it pays at this size."};
}

}  // namespace

std::vector<WatchFinding> frame_findings(const Frames& frames, const WatchResult& result) {
  const Steady steady(frames.cut().tally);
  std::vector<WatchFinding> findings;
  for (const MaybeFinding& finding :
       {many_hand_offs(steady, result), register_every_frame(steady, frames), memcpy_to_array(steady),
        stall(steady, frames), host_round_trip(steady, frames)}) {
    if (finding) findings.push_back(*finding);
  }
  std::stable_sort(findings.begin(), findings.end(), [](const WatchFinding& a, const WatchFinding& b) {
    return a.ms_per_frame > b.ms_per_frame;
  });
  return findings;
}

WatchFinding explain(const FailedCall& call, std::uint64_t times, const SystemInfo& system) {
  WatchFinding finding{
      "failed-call",
      fmt::format("{} gave error {}, {}.", call.function, call.code,
                  times == 1 ? "once" : counted(times, "time")),
      0, fmt::format("That is {}.", explain_cuda_error(static_cast<int>(call.code))),
      "Check what this call returns. 'interopbench doctor' tries this machine, and 'interopbench "
      "formats' lists what can be shared."};
  if (call.code == 1 && mentions(call.function, "RegisterImage")) {
    finding.cause +=
        " CUDA gives it for a texture that has no storage, or whose format it cannot share, such as "
        "depth, snorm, 10-bit or compressed.";
  }
  // CUDA's other errors name their own cause.
  if (!contains(std::array{201U, 219U, 304U, 999U}, call.code)) return finding;
  if (call.lacked_gl_context) {
    finding.cause = "No OpenGL context was current on the thread that called it.";
    finding.remedy = "Make the context current on that thread, for every registration, map and unmap.";
  } else if (!call.foreign_renderer.empty()) {
    const Finding diagnosis =
        diagnose_misplaced(system, "gl", "The program's OpenGL context", call.foreign_renderer);
    finding.cause = diagnosis.cause;
    finding.remedy = diagnosis.remedy;
  }
  return finding;
}

}  // namespace interopbench::harness::watch
