#pragma once

namespace interopbench::harness {

inline constexpr int exit_done = 0;
inline constexpr int exit_case_failed = 1;
inline constexpr int exit_bad_usage = 2;
inline constexpr int exit_no_answer = 3;
/// Plus the signal's number, as shells report it.
inline constexpr int exit_interrupted = 128;

}  // namespace interopbench::harness
