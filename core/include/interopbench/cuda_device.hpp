#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace interopbench {

using Uuid = std::array<std::uint8_t, 16>;
using Luid = std::array<std::uint8_t, 8>;

/// Lower-case hexadecimal in groups of 8-4-4-4-12, as nvidia-smi prints it after "GPU-".
[[nodiscard]] std::string to_string(const Uuid& uuid);

struct CudaDevice {
  int ordinal = 0;
  std::string name;
  Uuid uuid{};
  Luid luid{};  ///< All zero off Windows and under the TCC driver.
  int major = 0;
  int minor = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t l2_bytes = 0;
  bool tcc = false;
  bool mps = false;
};

/// What CUDA says about this machine.
struct CudaSystem {
  bool built = false;       ///< False in a build without the CUDA toolkit.
  bool stand_in = false;    ///< The runtime is the test suite's imitation.
  int runtime_version = 0;  ///< As CUDA counts: 13000 is 13.0. Zero where the runtime is missing.
  int driver_version = 0;   ///< The newest CUDA that the driver runs. Zero where there is no driver.
  int error_code = 0;       ///< The cudaError_t of listing the devices.
  std::string problem;      ///< Why `devices` is empty, with the remedy.
  std::vector<CudaDevice> devices;
};

/// Creates no CUDA context. A missing driver or device is an answer, not an error.
[[nodiscard]] CudaSystem query_cuda();

/// The ordinal of this thread's CUDA device; -1 where there is none.
[[nodiscard]] int current_cuda_device();

/// Why the device's context is lost, as after a kernel's bad access; empty while it works. Graphics that
/// waits for a lost context's semaphore waits for ever, so ask from another thread. It does not block.
[[nodiscard]] std::string cuda_fault(int ordinal);

}  // namespace interopbench
