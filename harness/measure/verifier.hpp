#pragma once

#include "measure/frame_context.hpp"

namespace interopbench::harness {

/// The seed of one part of a surface whose first part has `seed`.
[[nodiscard]] inline std::uint32_t part_seed(std::uint32_t seed, Part part) {
  return slice_seed(seed, part.layer) + part.level * 0x632BE5ABU;
}

/// Decides how much of a frame is compared with the pattern, and judges what both sides' checks found.
class Verifier {
 public:
  Verifier(Graphics& graphics, WorkloadKernels& kernels, FrameContext& frame)
      : graphics_(graphics), kernels_(kernels), frame_(frame) {}

  /// True in the untimed run. Timed frames get a spot check of a few texels.
  [[nodiscard]] bool checks_every_texel() const noexcept { return every_texel_; }
  void check_every_texel(bool every_texel) noexcept { every_texel_ = every_texel; }

  /// For images that were filled from three channels.
  void ignore_alpha() noexcept { ignores_alpha_ = true; }

  /// Within graphics' turn: a spot check of the last part, or every texel of every part.
  void check(GraphicsResource& source, std::uint32_t seed, Transform transform = Transform::none);
  /// The same for one corner of a surface that has one part.
  void check_corner(GraphicsResource& source, std::uint32_t seed, Extent corner);

  /// Finishes, and says what the checks since the last call found wrong, if anything.
  [[nodiscard]] std::optional<std::string> finish_and_check();

 private:
  void run_check(GraphicsResource& source, PassConstants constants);

  Graphics& graphics_;
  WorkloadKernels& kernels_;
  FrameContext& frame_;
  std::uint32_t graphics_checks_ = 0;
  bool every_texel_ = false;
  bool ignores_alpha_ = false;
};

}  // namespace interopbench::harness
