#pragma once

#include <map>

#include "watch/analysis/calls.hpp"

namespace interopbench::harness::watch {

/// What one process has registered or imported, by CUDA's handles, arrays and addresses.
class Registry {
 public:
  struct Entry {
    std::shared_ptr<SharedObject> surface;  ///< Null for a semaphore.
    bool is_mapped = false;
    std::vector<std::uint64_t> given = {};
  };

  std::shared_ptr<const SharedObject> add(const tracer::Shared& event);
  std::shared_ptr<const SharedObject> remove(std::uint64_t handle);
  void note(const tracer::Promised& event);
  void note(const tracer::Exposed& event);

  /// Each is null where there is none.
  [[nodiscard]] Entry* with_handle(std::uint64_t handle);
  [[nodiscard]] Entry* holding(std::uint64_t array_or_address);

  [[nodiscard]] std::shared_ptr<const SharedObjects> inventory();
  [[nodiscard]] std::uint64_t handles() const { return handles_; }

 private:
  struct Given {
    std::uint64_t handle;
    std::uint64_t bytes;
  };

  std::map<std::uint64_t, Entry> entries_;
  std::map<std::uint64_t, Given> given_;
  std::uint64_t handles_ = 0;
  std::uint64_t imports_ = 0;
  std::shared_ptr<const SharedObjects> inventory_;
};

}  // namespace interopbench::harness::watch
