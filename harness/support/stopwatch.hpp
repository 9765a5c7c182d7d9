#pragma once

#include <chrono>

namespace interopbench::harness {

/// For timeouts and progress; measurements have their own clock.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace interopbench::harness
