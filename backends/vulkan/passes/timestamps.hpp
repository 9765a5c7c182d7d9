#pragma once

#include "vulkan/interop/command_ring.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::vulkan {

/// Null where the queue has no clock. `gpu` and `ring` must outlive the result.
[[nodiscard]] std::unique_ptr<harness::Timestamps> make_timestamps(Gpu& gpu, const CommandRing& ring,
                                                                   std::uint32_t count);

}  // namespace interopbench::vulkan
