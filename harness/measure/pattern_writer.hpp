#pragma once

#include "measure/case_context.hpp"

namespace interopbench::harness {

/// Lets graphics write the pattern into a surface of any kind. Nothing can be drawn into a buffer, so a
/// buffer's pattern is rendered into a private image and downloaded from there.
class PatternWriter {
 public:
  /// `images` are what is rendered, with packed RGB where the buffer has that; `items` is how many are
  /// written in one hand-off.
  PatternWriter(CaseContext& context, Descs images, bool into_buffer, std::size_t items)
      : graphics_(context.graphics) {
    for (SurfaceDesc& image : images) {
      if (image.resource == Resource::buffer)
        image.resource = image.extent.depth > 1 ? Resource::texture3d : Resource::texture2d;
    }
    if (into_buffer) context.resources.require_pass(Pass::download, images);
    for (SurfaceDesc& image : images) image.format = texture_format(image.format);
    if (into_buffer) images_ = &context.resources.reserve_graphics(images, items);
    context.resources.require_pass(Pass::render, images);
  }

  [[nodiscard]] Work work() const { return images_ != nullptr ? Work::transfer : Work::draw; }

  void write(GraphicsResource& target, std::size_t item, std::uint32_t seed) const {
    GraphicsResource& image = images_ != nullptr ? (*images_)[item] : target;
    const SurfaceDesc& desc = image.desc();
    for (std::uint32_t level = 0; level < desc.levels; ++level) {
      const std::uint32_t slices = desc.layers() * desc.part_extent(level).depth;
      for (Part part{0, level}; part.layer < slices; ++part.layer) {
        graphics_.render(image, pass_constants(desc, part, part_seed(seed, part)));
      }
    }
    if (images_ != nullptr) graphics_.download(target, image);
  }

 private:
  Graphics& graphics_;
  GraphicsPool* images_ = nullptr;
};

}  // namespace interopbench::harness
