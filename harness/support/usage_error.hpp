#pragma once

#include <stdexcept>

namespace interopbench::harness {

/// A bad flag, value or file, which ends the program with exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace interopbench::harness
