#pragma once

#include "watch/tracer/cuda/cupti.hpp"
#include "watch/tracer/cuda/roles.hpp"

/// What is recorded so that a failed call gets its cause.
namespace interopbench::tracer::cuda {

/// Before a registration or an import. It records only what has changed on this thread.
void record_devices(bool is_import, const CUpti_CallbackData& data);

/// What a driver's call that failed was given.
void record_refusal(Role role, const CUpti_CallbackData& data);

/// By the name that the program called.
void record_failure(const CUpti_CallbackData& data, int code);

}  // namespace interopbench::tracer::cuda
