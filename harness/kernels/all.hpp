#pragma once

#include "kernels/check.hpp"
#include "kernels/fetch.hpp"
#include "kernels/fill.hpp"
#include "kernels/filter.hpp"
#include "kernels/load.hpp"
#include "kernels/slow_write.hpp"
#include "kernels/spin.hpp"
#include "kernels/tensor.hpp"
#include "kernels/timestamp.hpp"

namespace interopbench::harness {

/// The CPU twin of each kernel that all.cu exports.
[[nodiscard]] std::span<const Twin> workload_twins();

}  // namespace interopbench::harness
