#pragma once

// An image and a semaphore that Vulkan exports and CUDA imports, straight on the APIs.

#include "gpu/raw_frame.hpp"
#include "vulkan/interop/resource.hpp"
#include "vulkan/passes/pipelines.hpp"

namespace interopbench::raw {

using vulkan::check;

#define MAKE(Kind, ...) vulkan::create(device, vkCreate##Kind, vkDestroy##Kind, __VA_ARGS__, "vkCreate" #Kind)

inline constexpr VkImageSubresourceRange colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
inline constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
inline constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;

struct Reader {
  VkPipelineStageFlags stages;
  VkAccessFlags access;
};

struct SharedImage {
  vulkan::Owned<VkDeviceMemory> memory;
  vulkan::Owned<VkImage> image;
  vulkan::Owned<VkImageView> view;
  cudaArray_t array = nullptr;
  Cleanup cleanup;

  explicit SharedImage(const vulkan::Gpu& gpu) {
    VkDevice device = gpu.device;
    constexpr auto type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                   nullptr, type};
    image = MAKE(Image, {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         &external,
                         0,
                         VK_IMAGE_TYPE_2D,
                         VK_FORMAT_R8G8B8A8_UNORM,
                         {1920, 1080, 1},
                         1,
                         1,
                         VK_SAMPLE_COUNT_1_BIT,
                         VK_IMAGE_TILING_OPTIMAL,
                         VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device, image.get(), &needs);
    const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr, type};
    const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, &exported,
                                                  image.get()};
    // NVIDIA's memory type 1 is the GPU's own.
    memory = vulkan::create(device, vkAllocateMemory, vkFreeMemory,
                            {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &dedicated, needs.size, 1},
                            "vkAllocateMemory");
    check(vkBindImageMemory(device, image.get(), memory.get(), 0), "vkBindImageMemory");
    view = vulkan::make_view(gpu, image.get(), frame_desc.format, VK_IMAGE_VIEW_TYPE_2D, colour);

    cudaExternalMemoryHandleDesc handle{.type = cudaExternalMemoryHandleTypeOpaqueFd,
                                        .size = needs.size,
                                        .flags = cudaExternalMemoryDedicated};
    const VkMemoryGetFdInfoKHR get{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory.get(), type};
    check(vkGetMemoryFdKHR(device, &get, &handle.handle.fd), "vkGetMemoryFdKHR");
    cudaExternalMemory_t imported = nullptr;
    INTEROPBENCH_CUDA(cudaImportExternalMemory, &imported, &handle);
    cleanup([imported] { cudaDestroyExternalMemory(imported); });
    const cudaExternalMemoryMipmappedArrayDesc shape{
        0, {8, 8, 8, 8, cudaChannelFormatKindUnsigned}, {1920, 1080, 0}, cudaArraySurfaceLoadStore, 1};
    cudaMipmappedArray_t levels = nullptr;
    INTEROPBENCH_CUDA(cudaExternalMemoryGetMappedMipmappedArray, &levels, imported, &shape);
    cleanup([levels] { cudaFreeMipmappedArray(levels); });
    INTEROPBENCH_CUDA(cudaGetMipmappedArrayLevel, &array, levels, 0);
  }

  /// Moves it from CUDA to the queue, which reads it as `reader` says, or back.
  void hand_over(const vulkan::Gpu& gpu, VkCommandBuffer commands, Reader reader, bool acquiring,
                 VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL) const {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       0,
                                       acquiring ? reader.access : 0,
                                       layout,
                                       VK_IMAGE_LAYOUT_GENERAL,
                                       acquiring ? VK_QUEUE_FAMILY_EXTERNAL : gpu.queue_family,
                                       acquiring ? gpu.queue_family : VK_QUEUE_FAMILY_EXTERNAL,
                                       image.get(),
                                       colour};
    vkCmdPipelineBarrier(commands, acquiring ? all : reader.stages, acquiring ? reader.stages : all, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
  }
};

struct SharedTimeline {
  vulkan::Owned<VkSemaphore> semaphore;
  cudaExternalSemaphore_t imported = nullptr;
  Cleanup cleanup;

  explicit SharedTimeline(VkDevice device) {
    constexpr auto type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr, type};
    const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, &exported,
                                             VK_SEMAPHORE_TYPE_TIMELINE};
    semaphore = MAKE(Semaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline});
    cudaExternalSemaphoreHandleDesc handle{.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd};
    const VkSemaphoreGetFdInfoKHR get{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore.get(),
                                      type};
    check(vkGetSemaphoreFdKHR(device, &get, &handle.handle.fd), "vkGetSemaphoreFdKHR");
    INTEROPBENCH_CUDA(cudaImportExternalSemaphore, &imported, &handle);
    cleanup([this] { cudaDestroyExternalSemaphore(imported); });
  }

  void cuda_waits(std::uint64_t value, cudaStream_t stream) const {
    cudaExternalSemaphoreWaitParams wait{};
    wait.params.fence.value = value;
    INTEROPBENCH_CUDA(cudaWaitExternalSemaphoresAsync, &imported, &wait, 1, stream);
  }

  void cuda_signals(std::uint64_t value, cudaStream_t stream) const {
    cudaExternalSemaphoreSignalParams signal{};
    signal.params.fence.value = value;
    INTEROPBENCH_CUDA(cudaSignalExternalSemaphoresAsync, &imported, &signal, 1, stream);
  }
};

}  // namespace interopbench::raw
