#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interopbench/compute.hpp"
#include "interopbench/cuda_device.hpp"

namespace interopbench::harness {

class Graphics;

/// A device as a graphics API lists it.
struct Adapter {
  std::string name;
  std::string vendor;
  std::string api_version;
  std::string driver;
  std::optional<Uuid> uuid;
  std::optional<Luid> luid;
  bool software = false;
  bool integrated = false;
};

/// What a graphics API finds on this machine.
struct AdapterList {
  bool loader_found = true;  ///< False where the API's own library (libEGL, libvulkan) is missing.
  std::string problem;       ///< Why `adapters` is empty, with the remedy.
  std::vector<Adapter> adapters;
  std::string load_errors = {};  ///< What the loader said of drivers that are installed and did not load.
};

struct OpenRequest {
  std::string_view route;
  /// The GPU that graphics must be on. Empty: any adapter will do, and the CPU runs the kernels' twins.
  std::optional<CudaDevice> cuda;
  bool window = false;
  bool validate = false;  ///< Turn on the API's validation, which is too slow to measure under.
};

/// A CUDA stream on the request's GPU, or else the CPU.
[[nodiscard]] std::shared_ptr<StreamCompute> make_compute(const OpenRequest& request);

/// By its name, for where the API does not say.
[[nodiscard]] bool is_software_renderer(std::string_view name);

/// By UUID or LUID, or by name where the API has neither.
[[nodiscard]] bool is_on(const Adapter& adapter, const CudaDevice& cuda);

/// What the reason of a case says where graphics cannot reach the CUDA device.
inline constexpr std::string_view not_on_cuda_gpu = "and not on the CUDA GPU";

/// The index of the one to use among `adapters`, none of which is the CUDA GPU: a real GPU before a software
/// renderer. Only a staged route can use any, so for the others it throws Error (unavailable).
[[nodiscard]] std::size_t choose_other_adapter(std::string_view api, const std::vector<Adapter>& adapters,
                                               const OpenRequest& request);

/// A graphics API, as its executable hands it to the harness.
class Backend {
 public:
  virtual ~Backend() = default;
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// A missing loader or driver is an answer, not an error.
  [[nodiscard]] virtual AdapterList survey() = 0;
  /// Throws Error: `unavailable` where a driver, display or matching GPU is missing, `unsupported` where the
  /// driver lacks something that the route needs. Only one may be open at a time.
  [[nodiscard]] virtual std::unique_ptr<Graphics> open(const OpenRequest& request) = 0;
};

}  // namespace interopbench::harness
