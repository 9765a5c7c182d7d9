#pragma once

#include <cstdint>

#include "interopbench/error.hpp"

namespace interopbench {

/// Host memory that can be allocated without swapping.
[[nodiscard]] std::uint64_t free_host_bytes();

/// Whether this process has memory at that address.
[[nodiscard]] bool is_host_address(std::uint64_t address);

/// This thread's OpenGL context, asked for with no GL call. Null where there is none, and off Windows.
[[nodiscard]] const void* current_wgl_context();

/// Where the CUDA runtime is a library that is bound late: loads it, or says why it cannot be. Call this
/// before any CUDA function.
[[nodiscard]] Refusal load_cuda_runtime();

/// Whether the loaded runtime is the test suite's imitation.
[[nodiscard]] bool cuda_runtime_is_stand_in();

}  // namespace interopbench
