#pragma once

#include <compare>
#include <set>

#include "src/capture/ptx.hpp"

namespace interopbench {

/// What a kernel does with one 64-bit word of one of its parameters.
struct WordUse {
  enum class As : std::uint8_t { address, surface, texture };

  std::size_t parameter;
  std::size_t offset;
  As as;

  friend auto operator<=>(const WordUse&, const WordUse&) = default;
};

/// Follows each word from its parameter through registers and calls. It does not follow one that goes through
/// memory, or that is picked from an array by a variable index.
[[nodiscard]] std::set<WordUse> uses_of_arguments(const PtxIndex& index, std::string_view kernel);

}  // namespace interopbench
