#pragma once

#include <cstdint>
#include <utility>

namespace interopbench {

/// Owns an exported file descriptor or, on Windows, an NT handle.
class OsHandle {
 public:
#ifdef _WIN32
  static constexpr bool is_descriptor = false;
#else
  static constexpr bool is_descriptor = true;
#endif

  explicit OsHandle(std::intptr_t value) : value_(value) {}
  OsHandle(OsHandle&& other) noexcept : value_(std::exchange(other.value_, none)) {}
  OsHandle& operator=(OsHandle&&) = delete;
  ~OsHandle();

  [[nodiscard]] int descriptor() const noexcept { return static_cast<int>(value_); }
  [[nodiscard]] void* nt_handle() const noexcept { return reinterpret_cast<void*>(value_); }

  /// Call this after an import succeeded. The importer then owns a descriptor; an NT handle stays ours.
  void imported() noexcept {
    if (is_descriptor) value_ = none;
  }

 private:
  static constexpr std::intptr_t none = -1;
  std::intptr_t value_;
};

}  // namespace interopbench
