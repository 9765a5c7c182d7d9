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

/// What an image must be able to do, whatever its owner does with it.
VkImageUsageFlags needed_image_usage(Purpose purpose) {
  if (is_for_kernels(purpose)) return VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
  return is_exported(purpose) ? 0 : VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
}

VkBufferUsageFlags needed_buffer_usage(Purpose purpose) {
  if (is_for_kernels(purpose)) return VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return is_exported(purpose) ? 0 : VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
}

/// Two families use an object with no transfer of ownership only if it was made for both.
template <class Info>
void share_between_queues(Info& info, const Gpu& gpu, Purpose purpose) {
  if (!is_for_kernels(purpose) || gpu.concurrent_families.empty()) return;
  info.sharingMode = VK_SHARING_MODE_CONCURRENT;
  info.queueFamilyIndexCount = static_cast<std::uint32_t>(gpu.concurrent_families.size());
  info.pQueueFamilyIndices = gpu.concurrent_families.data();
}

/// Unless the caller names some, an image gets every usage that its format allows, as GL requires and as
/// spares callers a choice.
VkImageCreateInfo image_info(const Gpu& gpu, const SurfaceDesc& desc, Purpose purpose, const Usage& own) {
  VkImageCreateInfo image{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, own.image_flags};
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
  if (own.image != 0) image.usage = own.image | needed_image_usage(purpose);
  share_between_queues(image, gpu, purpose);
  return image;
}

bool can_export(const VkExternalMemoryProperties& properties) {
  return (properties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

Refusal why_not_buffer(const Gpu& gpu, Purpose purpose, const Usage& usage) {
  if (!is_exported(purpose)) return {};
  const VkPhysicalDeviceExternalBufferInfo query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                 nullptr, 0, buffer_usage(purpose) | usage.buffer,
                                                 memory_handle_type};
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

Refusal why_not(const Gpu& gpu, const SurfaceDesc& desc, Purpose purpose, const Usage& usage) {
  if (desc.bytes() > 0xffff0000) return "a Vulkan allocation is sure to work only below 4 GB";
  if (desc.resource == Resource::buffer) return why_not_buffer(gpu, purpose, usage);
  if (desc.resource == Resource::renderbuffer) return "only OpenGL has renderbuffers: use texture2d";
  if (is_typeless(desc.format)) return "only Direct3D has typeless formats: name the format of its view";
  const std::string what = std::string(name(desc.format)) + " as " + with_article(desc.resource);
  if (format_of(desc.format) == VK_FORMAT_UNDEFINED)
    return "Vulkan has no " + std::string(name(desc.format)) + " images: use rgba8";

  const VkImageCreateInfo image = image_info(gpu, desc, purpose, usage);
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
    return "this Vulkan driver does not offer " + what +
           (usage.image != 0 || usage.image_flags != 0 ? " with these flags" : "");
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

Object::Object(Gpu& gpu, const SurfaceDesc& desc, Purpose purpose, const Origin& origin)
    : gpu_(gpu), desc_(desc) {
  origin.existing != nullptr ? take(purpose, *origin.existing) : make(purpose, origin.usage);
  const VkImageLayout layout =
      origin.existing != nullptr ? origin.existing->layout : VK_IMAGE_LAYOUT_UNDEFINED;
  // The layout changes in a barrier of its own, since the validation layers miss a change in a release.
  if (image_ != VK_NULL_HANDLE || origin.existing != nullptr)
    hand_over(layout, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED);
  if (!is_exported(purpose)) return;
  hand_over(VK_IMAGE_LAYOUT_GENERAL, gpu.queue_family, VK_QUEUE_FAMILY_EXTERNAL);
  returns_ownership_ = origin.existing != nullptr;
}

Object::~Object() {
  try {
    if (returns_ownership_) hand_over(VK_IMAGE_LAYOUT_GENERAL, VK_QUEUE_FAMILY_EXTERNAL, gpu_.queue_family);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): with the device lost, no queue owns anything.
  }
}

void Object::make(Purpose purpose, const Usage& usage) {
  if ((usage.image | usage.image_flags | usage.buffer) != 0) {
    if (const Refusal refusal = why_not(gpu_, desc_, purpose, usage))
      throw Error(ErrorKind::unsupported, *refusal);
  }
  if (desc_.resource == Resource::buffer) {
    // A Capture needs an address in CUDA for a kernel's buffer, and its end must not be the next one's start.
    const bool aliased = purpose == Purpose::kernels && gpu_.export_memory != nullptr;
    const bool exported = is_exported(purpose) || aliased;
    const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    nullptr, memory_handle_type};
    VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, exported ? &external : nullptr, 0,
                            padded_bytes(desc_) + (aliased ? 16 : 0), buffer_usage(purpose) | usage.buffer};
    share_between_queues(info, gpu_, purpose);
    owned_buffer_ = create(gpu_.device, gpu_.vkCreateBuffer, gpu_.vkDestroyBuffer, info, "vkCreateBuffer");
    buffer_ = owned_buffer_.get();
    allocate(purpose, exported, (info.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
    check(gpu_.vkBindBufferMemory(gpu_.device, buffer_, owned_memory_.get(), 0), "vkBindBufferMemory");
    return;
  }
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 memory_handle_type};
  VkImageCreateInfo info = image_info(gpu_, desc_, purpose, usage);
  info.pNext = is_exported(purpose) ? &external : nullptr;
  colour_target_ = (info.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
  owned_image_ = create(gpu_.device, gpu_.vkCreateImage, gpu_.vkDestroyImage, info, "vkCreateImage");
  image_ = owned_image_.get();
  allocate(purpose, is_exported(purpose), false);
  check(gpu_.vkBindImageMemory(gpu_.device, image_, owned_memory_.get(), 0), "vkBindImageMemory");
}

// Vulkan cannot be asked how an object was made, so only what its size and the stated flags give away is
// caught.
void Object::take(Purpose purpose, const ExistingObject& existing) {
  const auto require = [](bool holds, const std::string& problem) {
    if (!holds) throw Error(ErrorKind::misuse, "the object cannot be adopted: " + problem);
  };
  const bool is_buffer = desc_.resource == Resource::buffer;
  require((existing.buffer != VK_NULL_HANDLE) == is_buffer && (existing.image != VK_NULL_HANDLE) != is_buffer,
          is_buffer ? "the description is of a buffer, so give `buffer` alone"
                    : "the description is of an image, so give `image` alone");
  buffer_ = existing.buffer;
  image_ = existing.image;
  const VkFlags needed = is_buffer ? needed_buffer_usage(purpose) : needed_image_usage(purpose);
  const VkFlags usage = is_buffer ? existing.usage.buffer : existing.usage.image;
  require(usage != 0, "give the usage flags that it was made with");
  require((usage & needed) == needed, !is_for_kernels(purpose) ? "this route needs both transfer usages"
                                      : is_buffer ? "this route needs the shader-device-address usage"
                                                  : "this route needs the storage and sampled usages");
  const VkMemoryRequirements needs = requirements();
  require(needs.size >= desc_.bytes(), "it has " + std::to_string(needs.size) +
                                           " bytes, and its description " + std::to_string(desc_.bytes()));
  colour_target_ = !is_buffer && (usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
  if (!is_exported(purpose)) return;

  memory_ = existing.memory;
  require(is_exportable(), "this route needs its exportable memory");
  require(memory_.offset % needs.alignment == 0 && memory_.offset <= memory_.bytes &&
              needs.size <= memory_.bytes - memory_.offset && (!memory_.dedicated || memory_.offset == 0),
          "its " + std::to_string(needs.size) + " bytes cannot lie at offset " +
              std::to_string(memory_.offset) + " of that allocation");
  if (memory_.handle) exporter_.keep_copy_of(*memory_.handle);
}

VkMemoryRequirements Object::requirements() const {
  VkMemoryRequirements needs{};
  buffer_ != VK_NULL_HANDLE ? gpu_.vkGetBufferMemoryRequirements(gpu_.device, buffer_, &needs)
                            : gpu_.vkGetImageMemoryRequirements(gpu_.device, image_, &needs);
  return needs;
}

void Object::hand_over(VkImageLayout layout, std::uint32_t from, std::uint32_t to) {
  constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  constexpr VkAccessFlags written = VK_ACCESS_MEMORY_WRITE_BIT;
  constexpr VkAccessFlags touched = VK_ACCESS_MEMORY_READ_BIT | written;
  const VkBufferMemoryBarrier of_buffer{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                        nullptr,
                                        written,
                                        touched,
                                        from,
                                        to,
                                        buffer_,
                                        0,
                                        VK_WHOLE_SIZE};
  const VkImageMemoryBarrier of_image{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      nullptr,
                                      written,
                                      touched,
                                      layout,
                                      VK_IMAGE_LAYOUT_GENERAL,
                                      from,
                                      to,
                                      image_,
                                      whole_range(desc_)};
  const std::uint32_t buffers = buffer_ != VK_NULL_HANDLE ? 1 : 0;
  gpu_.run_now([&](VkCommandBuffer commands) {
    gpu_.vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, buffers, &of_buffer, 1 - buffers, &of_image);
  });
}

void Object::allocate(Purpose purpose, bool exported, bool addressable) {
  constexpr VkMemoryPropertyFlags visible =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const bool host = is_on_host(purpose);
  const VkMemoryRequirements needs = requirements();
  auto type = find_memory_type(gpu_, needs.memoryTypeBits,
                               host ? visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                    : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT});
  if (!type) type = find_memory_type(gpu_, needs.memoryTypeBits, host ? visible : 0);
  if (!type) throw Error(ErrorKind::unsupported, "this Vulkan driver has no memory type for the surface");

  const VkExportMemoryAllocateInfo handles{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                           memory_handle_type};
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        exported ? &handles : nullptr, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                addressable ? &flags : flags.pNext, image_, buffer_};
  owned_memory_ =
      create(gpu_.device, gpu_.vkAllocateMemory, gpu_.vkFreeMemory,
             {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &dedicated, needs.size, *type}, "vkAllocateMemory");
  if (exported) memory_ = {owned_memory_.get(), needs.size, 0, true};
  if (!host) return;
  void* mapping = nullptr;
  check(gpu_.vkMapMemory(gpu_.device, owned_memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapping), "vkMapMemory");
  mapping_ = static_cast<std::byte*>(mapping);
}

ExportedMemory Object::export_memory() {
  return {exporter_.memory(gpu_.export_memory, gpu_.device, memory_.memory), memory_.bytes, colour_target_,
          memory_.offset, memory_.dedicated};
}

}  // namespace interopbench::vulkan
