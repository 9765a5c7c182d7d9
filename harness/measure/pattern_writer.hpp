#pragma once

#include "measure/frame_context.hpp"

namespace interopbench::harness {

/// Lets graphics write the pattern into a shared surface of any kind. Nothing can be drawn into a buffer, so
/// a buffer's pattern is rendered into a private image and read from there.
class PatternWriter {
 public:
  /// `image` is what is rendered; `items` is how many are painted in one step.
  PatternWriter(FrameContext& frame, SurfaceDesc image, bool into_buffer, std::size_t items) : frame_(frame) {
    if (image.resource == Resource::buffer) {
      image.resource = image.extent.depth > 1 ? Resource::texture3d : Resource::texture2d;
    }
    if (into_buffer) {
      images_ = &frame.resources().reserve_graphics(image, items);
      frame.resources().require_pass(Pass::download, image);
    }
    frame.resources().require_pass(Pass::render, image);
  }

  [[nodiscard]] Work work() const { return images_ != nullptr ? Work::transfer : Work::draw; }

  void write(GraphicsResource& target, std::size_t item, std::uint32_t seed) const {
    frame_.render(images_ != nullptr ? (*images_)[item] : target, seed);
    if (images_ != nullptr) frame_.graphics().download(target, (*images_)[item]);
  }

 private:
  FrameContext& frame_;
  GraphicsPool* images_ = nullptr;
};

}  // namespace interopbench::harness
