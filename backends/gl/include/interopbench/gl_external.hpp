#pragma once

#include "interopbench/gl.hpp"
#include "interopbench/vulkan.hpp"

namespace interopbench::gl {

/// gl/external: Vulkan allocates, and both GL and CUDA import the memory and its semaphores. Unlike
/// gl/register it lets a ring of surfaces overlap, which pays only in frames with little work. It cannot
/// adopt your objects, and the end of each use flushes GL. The device makes and owns a Vulkan device on the
/// CUDA GPU. The rules of gl.hpp apply.
[[nodiscard]] std::shared_ptr<Device> make_external_device(GetProcAddress get_proc,
                                                           PFN_vkGetInstanceProcAddr get_vulkan_proc,
                                                           std::shared_ptr<StreamCompute> compute);

}  // namespace interopbench::gl
