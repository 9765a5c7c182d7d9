#pragma once

#include <map>
#include <tuple>

#include "glsl/shaders.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::vulkan {

/// Makes each pipeline when it is first used. All have one layout, whose descriptors are pushed.
class Pipelines {
 public:
  explicit Pipelines(const Gpu& gpu);

  /// `desc` is what is checked, or the target of a draw. `vertices` is the format of a vertex buffer.
  void bind(VkCommandBuffer commands, harness::Pass pass, const SurfaceDesc& desc,
            const harness::PassConstants& constants, std::span<const VkWriteDescriptorSet> descriptors,
            Format vertices = {});

 private:
  [[nodiscard]] Owned<VkPipeline> make(const glsl::Program& program, Format format, Format vertices) const;

  const Gpu& gpu_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  std::map<std::tuple<glsl::Program, Format, Format>, Owned<VkPipeline>> pipelines_;
};

/// The type of descriptor that the shaders declare there.
[[nodiscard]] VkDescriptorType type_of(glsl::Binding binding);

}  // namespace interopbench::vulkan
