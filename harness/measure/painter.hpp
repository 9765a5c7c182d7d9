#pragma once

#include "measure/rig.hpp"

namespace interopbench::harness {

/// Lets graphics write the pattern into a shared surface of any kind. Nothing can be drawn into a buffer, so
/// a buffer's pattern is rendered into a private image and read from there.
class Painter {
 public:
  /// `image` is what is rendered; `items` is how many are painted in one step.
  Painter(Rig& rig, SurfaceDesc image, bool into_buffer, std::size_t items) : rig_(rig) {
    if (image.resource == Resource::buffer) {
      image.resource = image.extent.depth > 1 ? Resource::texture3d : Resource::texture2d;
    }
    if (into_buffer) {
      images_ = &rig.stock().for_graphics(image, items);
      rig.stock().need(Pass::download, image);
    }
    rig.stock().need(Pass::render, image);
  }

  [[nodiscard]] Work work() const { return images_ != nullptr ? Work::transfer : Work::draw; }

  void paint(GraphicsResource& target, std::size_t item, std::uint32_t seed) const {
    rig_.render(images_ != nullptr ? (*images_)[item] : target, seed);
    if (images_ != nullptr) rig_.graphics().download(target, (*images_)[item]);
  }

 private:
  Rig& rig_;
  GraphicsPool* images_ = nullptr;
};

}  // namespace interopbench::harness
