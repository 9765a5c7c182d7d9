#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/diagnosis.hpp"
#include "system/environment.hpp"

namespace interopbench::harness {

struct ListedDevice {
  std::string api;  ///< "cuda", or a backend.
  std::string name;
  std::string version;
  std::string driver;
  std::string kind;                ///< "gpu", "integrated" or "software".
  std::optional<int> cuda_device;  ///< The CUDA device that it is.
};

struct RouteCheck {
  std::string route;
  Status status = Status::ok;
  std::string reason;
  std::optional<Finding> finding;
  std::string other_device = {};  ///< As in a case.
};

/// What `doctor` found.
struct DoctorReport {
  bool cuda_interop_works = false;
  Environment environment;
  std::vector<ListedDevice> devices;
  std::map<std::string, std::string> no_devices;  ///< Why an API lists none.
  std::vector<RouteCheck> routes;
  std::vector<RouteCheck> windows;  ///< For each API that shares, where there is a display.
};

[[nodiscard]] std::string doctor_text(const DoctorReport& report);
[[nodiscard]] std::string doctor_json(const DoctorReport& report);

}  // namespace interopbench::harness
