#include "vulkan/passes/pipelines.hpp"

#include <array>

namespace interopbench::vulkan {
namespace {

constexpr VkShaderStageFlags all_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

struct Stage {
  Owned<VkShaderModule> module;
  VkPipelineShaderStageCreateInfo info;
};

Stage make_stage(VkDevice device, VkShaderStageFlagBits stage, glsl::Shader shader) {
  const std::span<const std::uint32_t> code = glsl::spirv_of(shader);
  Owned<VkShaderModule> module =
      create(device, vkCreateShaderModule, vkDestroyShaderModule,
             {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()},
             "vkCreateShaderModule");
  const VkPipelineShaderStageCreateInfo info{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module.get(), "main"};
  return {std::move(module), info};
}

VkPipeline make_draw_pipeline(VkDevice device, VkPipelineLayout layout, const glsl::Program& program,
                              Format format, Format vertices) {
  const Stage vertex = make_stage(device, VK_SHADER_STAGE_VERTEX_BIT, program.first);
  const Stage fragment = make_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, program.fragment);
  const std::array stages{vertex.info, fragment.info};
  const VkFormat target = format_of(format);
  const bool depth = info(format).kind == ChannelKind::depth;
  const bool points = program.first.file == glsl::File::points_vert;

  const VkVertexInputBindingDescription binding{0, info(vertices).texel_bytes, VK_VERTEX_INPUT_RATE_VERTEX};
  const VkVertexInputAttributeDescription attribute{0, 0, format_of(vertices), 0};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   nullptr,
                                                   0,
                                                   points ? 1U : 0U,
                                                   &binding,
                                                   points ? 1U : 0U,
                                                   &attribute};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
      points ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth_test{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      nullptr,
      0,
      depth,
      depth,
      VK_COMPARE_OP_ALWAYS};
  const VkPipelineColorBlendAttachmentState all_channels{.colorWriteMask = 0xf};
  const std::uint32_t colours = depth ? 0 : 1;
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = colours,
      .pAttachments = &all_channels};
  const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 nullptr, 0, 2, dynamic_states.data()};
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr,
                                                0,
                                                colours,
                                                &target,
                                                depth ? target : VK_FORMAT_UNDEFINED};
  const VkGraphicsPipelineCreateInfo description{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                 &rendering,
                                                 0,
                                                 2,
                                                 stages.data(),
                                                 &input,
                                                 &assembly,
                                                 nullptr,
                                                 &viewport,
                                                 &raster,
                                                 &samples,
                                                 &depth_test,
                                                 &blend,
                                                 &dynamic,
                                                 layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &description, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  return pipeline;
}

}  // namespace

VkDescriptorType type_of(glsl::Binding binding) {
  if (binding == glsl::texel_buffer_binding) return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  return binding <= glsl::chroma_binding ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                         : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

Pipelines::Pipelines(const Gpu& gpu) : gpu_(gpu) {
  std::array<VkDescriptorSetLayoutBinding, glsl::texel_buffer_binding + 1> bindings{};
  for (std::uint32_t i = 0; i < bindings.size(); ++i) {
    bindings.at(i) = {i, type_of(static_cast<glsl::Binding>(i)), 1,
                      VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT};
  }
  set_layout_ = create(gpu.device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                        VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                        static_cast<std::uint32_t>(bindings.size()), bindings.data()},
                       "vkCreateDescriptorSetLayout");
  VkDescriptorSetLayout set = set_layout_.get();
  const VkPushConstantRange constants{all_stages, 0, sizeof(harness::PassConstants)};
  layout_ = create(gpu.device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                   {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set, 1, &constants},
                   "vkCreatePipelineLayout");
}

Owned<VkPipeline> Pipelines::make(const glsl::Program& program, Format format, Format vertices) const {
  VkPipeline pipeline = VK_NULL_HANDLE;
  if (program.fragment.file != glsl::File::none) {
    pipeline = make_draw_pipeline(gpu_.device, layout_.get(), program, format, vertices);
  } else {
    const Stage stage = make_stage(gpu_.device, VK_SHADER_STAGE_COMPUTE_BIT, program.first);
    const VkComputePipelineCreateInfo description{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                                  stage.info, layout_.get()};
    check(vkCreateComputePipelines(gpu_.device, VK_NULL_HANDLE, 1, &description, nullptr, &pipeline),
          "vkCreateComputePipelines");
  }
  return Owned<VkPipeline>(pipeline, {gpu_.device, vkDestroyPipeline});
}

void Pipelines::bind(VkCommandBuffer commands, harness::Pass pass, const SurfaceDesc& desc,
                     const harness::PassConstants& constants,
                     std::span<const VkWriteDescriptorSet> descriptors, Format vertices) {
  const bool checks = pass == harness::Pass::check;
  const glsl::Program program = glsl::program_for(pass, desc);
  // A compute pipeline serves all formats.
  Owned<VkPipeline>& pipeline = pipelines_[{program, checks ? Format{} : desc.format, vertices}];
  if (!pipeline) pipeline = make(program, desc.format, vertices);

  const VkPipelineBindPoint point = checks ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  vkCmdBindPipeline(commands, point, pipeline.get());
  vkCmdPushConstants(commands, layout_.get(), all_stages, 0, sizeof constants, &constants);
  if (descriptors.empty()) return;
  vkCmdPushDescriptorSetKHR(commands, point, layout_.get(), 0, static_cast<std::uint32_t>(descriptors.size()),
                            descriptors.data());
}

}  // namespace interopbench::vulkan
