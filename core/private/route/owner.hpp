#pragma once

#include <utility>

namespace interopbench {

/// A unique_ptr for handles that need not be pointers. The zero handle is the empty one.
template <class Handle, class Deleter>
class Owner {
 public:
  Owner() = default;
  explicit Owner(Handle handle, Deleter deleter = {}) : handle_(handle), deleter_(deleter) {}
  Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, Handle{})), deleter_(other.deleter_) {}
  Owner& operator=(Owner&& other) noexcept {
    Owner previous(std::move(other));
    std::swap(handle_, previous.handle_);
    std::swap(deleter_, previous.deleter_);
    return *this;
  }
  ~Owner() {
    if (*this) deleter_(handle_);
  }

  [[nodiscard]] Handle get() const noexcept { return handle_; }
  explicit operator bool() const noexcept { return handle_ != Handle{}; }

 private:
  Handle handle_{};
  Deleter deleter_{};
};

}  // namespace interopbench
