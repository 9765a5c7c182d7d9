#pragma once

#include <cstdint>

/// A case's width tells the fake worker what to do with it; any other width is measured. Words in the file
/// "script" beside the worker describe the machine, and it adds a line to "calls" for all that it does.
namespace interopbench::harness::fake {

inline constexpr std::uint32_t crashes = 11;
inline constexpr std::uint32_t hangs = 12;
inline constexpr std::uint32_t loses_context = 13;
inline constexpr std::uint32_t wrong_in_second_round = 14;
inline constexpr std::uint32_t prints_noise = 15;
inline constexpr std::uint32_t refuses_with_escape_codes = 16;
inline constexpr std::uint32_t replies_nonsense = 17;
/// Only while the script says "hold".
inline constexpr std::uint32_t hangs_in_second_round = 18;
/// These too.
inline constexpr std::uint32_t crashes_in_third_round = 19;
inline constexpr std::uint32_t always_disturbed = 20;
/// The first call of each such case takes ten times as long, beside another program.
inline constexpr std::uint32_t disturbed_at_first = 21;
/// It waits for ever, as graphics does for the semaphore of a context that is lost.
inline constexpr std::uint32_t faults_unseen = 22;

}  // namespace interopbench::harness::fake
