#pragma once

#include "interopbench/kernel/chunk_access.hpp"

namespace interopbench {

/// A memset of linear memory, one thread for each chunk of a row.
struct MemsetArguments {
  static constexpr std::string_view kernel_name = "interopbench_memset";
  View to;
  std::uint32_t word;  ///< The value, repeated to four bytes.
};

INTEROPBENCH_HD void run(const MemsetArguments& fill, Thread thread) {
  if (!contains_chunk(fill.to, thread)) return;
  const std::uint64_t half = std::uint64_t{fill.word} << 32 | fill.word;
  store_chunk(fill.to, thread.x * chunk_bytes, thread.y, thread.z, {half, half});
}

}  // namespace interopbench
