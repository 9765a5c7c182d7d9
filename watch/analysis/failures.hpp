#pragma once

#include <map>
#include <set>

#include "system/system_info.hpp"
#include "watch/analysis/result.hpp"
#include "watch/tracer/event.hpp"

namespace interopbench::harness::watch {

struct FailedCall {
  std::string function;
  std::uint32_t code = 0;
  std::string_view cause;        ///< Its code in the table of causes, where what was seen decides it.
  std::string foreign_renderer;  ///< Of a current context that is not NVIDIA's.

  friend auto operator<=>(const FailedCall&, const FailedCall&) = default;
};

struct WrongDevice {
  Uuid graphics;
  Uuid cuda;
  bool is_import;
};

/// Follows one process's registrations and maps, to tell why a call failed.
class Circumstances {
 public:
  void add(const tracer::Event& event);
  /// It is the event that was added last.
  [[nodiscard]] FailedCall judge(const tracer::CallFailed& failure, std::uint32_t thread);
  /// The first time that a thread shared with another GPU than its CUDA device.
  [[nodiscard]] const std::optional<WrongDevice>& wrong_device() const { return wrong_device_; }

 private:
  struct Registration {
    std::uint64_t gl_context = 0;
    bool is_mapped = false;
  };
  struct Thread {
    std::vector<std::uint64_t> listed;
    std::optional<tracer::Refused> refused;
    std::uint64_t gl_context = 0;
    bool is_on_wrong_device = false;
  };

  void note(const tracer::OnDevices& devices, Thread& thread);
  [[nodiscard]] std::string_view cause_of(const tracer::CallFailed& failure, const Thread& thread) const;

  std::map<std::uint64_t, Registration> registrations_;
  std::map<std::uint32_t, Thread> threads_;
  std::set<Uuid> vulkan_devices_;
  std::optional<WrongDevice> wrong_device_;
  bool has_faulted_ = false;
};

[[nodiscard]] WatchFinding explain(const FailedCall& call, std::uint64_t times, const SystemInfo& system);
[[nodiscard]] WatchFinding explain(const WrongDevice& devices, const SystemInfo& system);

}  // namespace interopbench::harness::watch
