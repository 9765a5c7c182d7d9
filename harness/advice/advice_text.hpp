#pragma once

#include "advice/advice.hpp"

namespace interopbench::harness {

inline constexpr std::string_view paced_gap_note =
    "A paced frame's first gap starts at its due time, so it also holds the CPU's calls and the GPU's "
    "waking.";

/// What `advise` closes with.
[[nodiscard]] std::string advice_text(const Advice& advice);

[[nodiscard]] std::string python_text(std::string_view code, std::size_t indent);

}  // namespace interopbench::harness
