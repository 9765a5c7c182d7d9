#pragma once

#include "vulkan/interop/command_buffers.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::vulkan {

/// Null where the queue has no clock. `gpu` and `command_buffers` must outlive the result.
[[nodiscard]] std::unique_ptr<harness::Timestamps> make_timestamps(Gpu& gpu,
                                                                   const CommandBuffers& command_buffers,
                                                                   std::uint32_t count);

}  // namespace interopbench::vulkan
