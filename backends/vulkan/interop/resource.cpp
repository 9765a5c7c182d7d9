#include "vulkan/interop/resource.hpp"

#include <optional>

namespace interopbench::vulkan {
namespace {

bool is_exported(Purpose purpose) {
  return purpose == Purpose::exported || purpose == Purpose::exported_to_gl;
}
bool is_for_kernels(Purpose purpose) {
  return purpose == Purpose::kernels || purpose == Purpose::kernels_on_host;
}
bool is_on_host(Purpose purpose) {
  return purpose == Purpose::transfer_on_host || purpose == Purpose::kernels_on_host;
}

VkBufferUsageFlags buffer_usage(Purpose purpose) {
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if (purpose == Purpose::transfer_on_host) return usage;
  if (is_for_kernels(purpose)) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
         VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
}

/// An image gets every usage that its format allows, as GL requires and as spares callers a choice.
VkImageCreateInfo image_info(const Gpu& gpu, const SurfaceDesc& desc, Purpose purpose) {
  VkImageCreateInfo image{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO};
  image.imageType = desc.resource == Resource::texture3d ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
  image.format = format_of(desc.format);
  const Extent extent = desc.part_extent(0);
  image.extent = {extent.width, extent.height, extent.depth};
  image.mipLevels = desc.levels;
  image.arrayLayers = desc.layers();
  image.samples = VK_SAMPLE_COUNT_1_BIT;
  if (desc.resource == Resource::cube) image.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  if (purpose == Purpose::exported_to_gl) {
    image.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  } else if (desc.resource == Resource::texture3d) {
    image.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
  }

  VkFormatProperties properties{};
  gpu.vkGetPhysicalDeviceFormatProperties(gpu.physical_device, image.format, &properties);
  const auto allow = [&](VkFormatFeatureFlags feature, VkImageUsageFlags usage) {
    if ((properties.optimalTilingFeatures & feature) != 0) image.usage |= usage;
  };
  image.usage =
      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
  allow(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT);
  allow(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
  allow(VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
  return image;
}

bool can_export(const VkExternalMemoryProperties& properties) {
  return (properties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

Refusal why_not_buffer(const Gpu& gpu, Purpose purpose) {
  if (!is_exported(purpose)) return {};
  const VkPhysicalDeviceExternalBufferInfo query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                 nullptr, 0, buffer_usage(purpose), memory_handle_type};
  VkExternalBufferProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  gpu.vkGetPhysicalDeviceExternalBufferProperties(gpu.physical_device, &query, &answer);
  if (can_export(answer.externalMemoryProperties)) return {};
  return "this Vulkan driver cannot export buffers";
}

std::optional<std::uint32_t> find_memory_type(const Gpu& gpu, std::uint32_t allowed,
                                              VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties2 memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2};
  gpu.vkGetPhysicalDeviceMemoryProperties2(gpu.physical_device, &memory);
  for (std::uint32_t i = 0; i < memory.memoryProperties.memoryTypeCount; ++i) {
    if ((allowed >> i & 1U) != 0 && (memory.memoryProperties.memoryTypes[i].propertyFlags & wanted) == wanted)
      return i;
  }
  return {};
}

}  // namespace

Refusal why_not(const Gpu& gpu, const SurfaceDesc& desc, Purpose purpose) {
  if (desc.bytes() > 0xffff0000) return "a Vulkan allocation is sure to work only below 4 GB";
  if (desc.resource == Resource::buffer) return why_not_buffer(gpu, purpose);
  if (desc.resource == Resource::renderbuffer) return "only OpenGL has renderbuffers: use texture2d";
  const std::string what = std::string(name(desc.format)) + " as a " + std::string(name(desc.resource));
  if (format_of(desc.format) == VK_FORMAT_UNDEFINED)
    return "Vulkan has no " + std::string(name(desc.format)) + " images: use rgba8";

  const VkImageCreateInfo image = image_info(gpu, desc, purpose);
  if (is_for_kernels(purpose) && (image.usage & VK_IMAGE_USAGE_STORAGE_BIT) == 0) {
    return "kernels in the queue reach an image as a storage image, which " + std::string(name(desc.format)) +
           " cannot be";
  }
  const VkPhysicalDeviceExternalImageFormatInfo external_query{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, nullptr, memory_handle_type};
  const VkPhysicalDeviceImageFormatInfo2 query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
                                               is_exported(purpose) ? &external_query : nullptr,
                                               image.format,
                                               image.imageType,
                                               image.tiling,
                                               image.usage,
                                               image.flags};
  VkExternalImageFormatProperties external{VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 answer{VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                  is_exported(purpose) ? &external : nullptr};
  if (gpu.vkGetPhysicalDeviceImageFormatProperties2(gpu.physical_device, &query, &answer) != VK_SUCCESS) {
    return "this Vulkan driver does not offer " + what;
  }
  if (is_exported(purpose) && !can_export(external.externalMemoryProperties))
    return "this Vulkan driver cannot export " + what;
  const VkImageFormatProperties& most = answer.imageFormatProperties;
  if (image.extent.width > most.maxExtent.width || image.extent.height > most.maxExtent.height ||
      image.extent.depth > most.maxExtent.depth || image.arrayLayers > most.maxArrayLayers ||
      image.mipLevels > most.maxMipLevels || desc.bytes() > most.maxResourceSize) {
    return "this Vulkan driver's limits for " + what + " are sides of " +
           std::to_string(most.maxExtent.width) + ", " + std::to_string(most.maxArrayLayers) +
           " layers and " + std::to_string(most.maxResourceSize >> 20) + " MB";
  }
  return {};
}

Object::Object(Gpu& gpu, const SurfaceDesc& desc, Purpose purpose) : gpu_(gpu), desc_(desc) {
  const bool exported = is_exported(purpose);
  const std::uint32_t from_family = exported ? gpu.queue_family : VK_QUEUE_FAMILY_IGNORED;
  const std::uint32_t to_family = exported ? VK_QUEUE_FAMILY_EXTERNAL : VK_QUEUE_FAMILY_IGNORED;
  constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkMemoryRequirements requirements{};

  if (desc.resource == Resource::buffer) {
    const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    nullptr, memory_handle_type};
    buffer_ = create(gpu.device, gpu.vkCreateBuffer, gpu.vkDestroyBuffer,
                     {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, exported ? &external : nullptr, 0,
                      padded_bytes(desc), buffer_usage(purpose)},
                     "vkCreateBuffer");
    gpu.vkGetBufferMemoryRequirements(gpu.device, buffer(), &requirements);
    allocate(requirements, purpose);
    check(gpu.vkBindBufferMemory(gpu.device, buffer(), memory_.get(), 0), "vkBindBufferMemory");
    if (!exported) return;
    const VkBufferMemoryBarrier release{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                        nullptr,
                                        0,
                                        0,
                                        from_family,
                                        to_family,
                                        buffer(),
                                        0,
                                        VK_WHOLE_SIZE};
    gpu.run_now([&](VkCommandBuffer commands) {
      gpu.vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 1, &release, 0, nullptr);
    });
    return;
  }

  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 memory_handle_type};
  VkImageCreateInfo info = image_info(gpu, desc, purpose);
  info.pNext = exported ? &external : nullptr;
  colour_target_ = (info.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
  image_ = create(gpu.device, gpu.vkCreateImage, gpu.vkDestroyImage, info, "vkCreateImage");
  gpu.vkGetImageMemoryRequirements(gpu.device, image(), &requirements);
  allocate(requirements, purpose);
  check(gpu.vkBindImageMemory(gpu.device, image(), memory_.get(), 0), "vkBindImageMemory");
  const VkImageMemoryBarrier first{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   nullptr,
                                   0,
                                   0,
                                   VK_IMAGE_LAYOUT_UNDEFINED,
                                   VK_IMAGE_LAYOUT_GENERAL,
                                   from_family,
                                   to_family,
                                   image(),
                                   whole_range(desc)};
  gpu.run_now([&](VkCommandBuffer commands) {
    gpu.vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &first);
  });
}

void Object::allocate(const VkMemoryRequirements& requirements, Purpose purpose) {
  constexpr VkMemoryPropertyFlags visible =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const bool host = is_on_host(purpose);
  auto type = find_memory_type(gpu_, requirements.memoryTypeBits,
                               host ? visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                    : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT});
  if (!type) type = find_memory_type(gpu_, requirements.memoryTypeBits, host ? visible : 0);
  if (!type) throw Error(ErrorKind::unsupported, "this Vulkan driver has no memory type for the surface");

  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                            memory_handle_type};
  const VkMemoryAllocateFlagsInfo addressable{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                              VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr, image(),
                                          buffer()};
  if (is_exported(purpose)) dedicated.pNext = &exported;
  if (is_for_kernels(purpose) && buffer_) dedicated.pNext = &addressable;
  bytes_ = requirements.size;
  memory_ = create(gpu_.device, gpu_.vkAllocateMemory, gpu_.vkFreeMemory,
                   {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &dedicated, bytes_, *type}, "vkAllocateMemory");
  if (!host) return;
  void* mapping = nullptr;
  check(gpu_.vkMapMemory(gpu_.device, memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapping), "vkMapMemory");
  mapping_ = static_cast<std::byte*>(mapping);
}

ExportedMemory Object::export_memory() {
  return {exporter_.memory(gpu_.export_memory, gpu_.device, memory_.get()), bytes_, colour_target_};
}

VkImageSubresourceRange whole_range(const SurfaceDesc& desc) {
  const bool depth = info(desc.format).kind == ChannelKind::depth;
  return {static_cast<VkImageAspectFlags>(depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT), 0,
          desc.levels, 0, desc.resource == Resource::texture3d ? VK_REMAINING_ARRAY_LAYERS : desc.layers()};
}

TransferLayout::TransferLayout(const Gpu& gpu, VkCommandBuffer commands, VkImage image,
                               const SurfaceDesc& desc, bool written)
    : gpu_(gpu),
      commands_(commands),
      barrier_{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
               nullptr,
               VK_ACCESS_MEMORY_WRITE_BIT,
               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
               VK_IMAGE_LAYOUT_GENERAL,
               written ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
               VK_QUEUE_FAMILY_IGNORED,
               VK_QUEUE_FAMILY_IGNORED,
               image,
               whole_range(desc)} {
  gpu.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                           nullptr, 0, nullptr, 1, &barrier_);
}

TransferLayout::~TransferLayout() {
  std::swap(barrier_.oldLayout, barrier_.newLayout);
  gpu_.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                            0, nullptr, 0, nullptr, 1, &barrier_);
}

void copy_levels(const Gpu& gpu, VkCommandBuffer commands, VkImage image, const SurfaceDesc& desc,
                 std::uint32_t levels, VkBuffer buffer, bool to_buffer) {
  const TransferLayout layout(gpu, commands, image, desc, !to_buffer);
  for (std::uint32_t level = 0; level < levels; ++level) {
    const Extent extent = desc.part_extent(level);
    const VkBufferImageCopy copy{desc.part_offset({0, level}),
                                 0,
                                 0,
                                 {whole_range(desc).aspectMask, level, 0, desc.layers()},
                                 {},
                                 {extent.width, extent.height, extent.depth}};
    if (to_buffer) {
      gpu.vkCmdCopyImageToBuffer(commands, image, layout.get(), buffer, 1, &copy);
    } else {
      gpu.vkCmdCopyBufferToImage(commands, buffer, image, layout.get(), 1, &copy);
    }
  }
}

VkImageViewType view_type_of(Resource resource) {
  if (resource == Resource::texture3d) return VK_IMAGE_VIEW_TYPE_3D;
  return resource == Resource::texture2d ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
}

Owned<VkImageView> make_view(const Gpu& gpu, VkImage image, Format format, VkImageViewType type,
                             const VkImageSubresourceRange& range) {
  return create(
      gpu.device, gpu.vkCreateImageView, gpu.vkDestroyImageView,
      {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, type, format_of(format), {}, range},
      "vkCreateImageView");
}

Owned<VkSampler> make_sampler(const Gpu& gpu) {
  VkSamplerCreateInfo sampler{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  sampler.addressModeU = sampler.addressModeV = sampler.addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  sampler.maxLod = VK_LOD_CLAMP_NONE;
  return create(gpu.device, gpu.vkCreateSampler, gpu.vkDestroySampler, sampler, "vkCreateSampler");
}

}  // namespace interopbench::vulkan
