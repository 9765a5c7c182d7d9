#pragma once

#include <cupti.h>

#include <cstdint>

/// What a test program calls in the driver's place. The stand-in passes it on as CUPTI would.
extern "C" {
/// Between its two callbacks, which it returns the correlation number of.
std::uint32_t stand_in_call(CUpti_CallbackId id, const void* parameters, int result = 0);
/// A kernel that runs on the CPU, for that long.
void stand_in_launch(std::int64_t nanoseconds);
}
