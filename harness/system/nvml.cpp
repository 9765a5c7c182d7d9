#include "system/nvml.hpp"

#include <array>

#include "support/platform.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

// The parts of NVML's binary interface that are used here.
using Gpu = struct OpaqueGpu*;
constexpr int sm_clock = 1;
constexpr int memory_clock = 2;
constexpr std::array<const char*, 3> driver_models{"WDDM", "TCC", "MCDM"};

struct ProcessInfo {
  unsigned pid;
  unsigned long long memory;
  unsigned gpu_instance;
  unsigned compute_instance;
};

struct ClockEvent {
  unsigned long long bits;
  const char* name;
};
constexpr std::array<ClockEvent, 4> slowdowns{
    {{0x4, "power cap"}, {0x8, "hardware slowdown"}, {0x20 | 0x40, "temperature"}, {0x80, "power brake"}}};

class Nvml {
 public:
  Nvml() : started_(call("nvmlInit_v2")) {}
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() {
    if (started_) call("nvmlShutdown");
  }

  /// False where the call fails, or this driver lacks it. The arguments must have exactly NVML's types.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    const platform::Symbol symbol = library_ ? platform::find_symbol(library_, name) : nullptr;
    return symbol != nullptr && reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...) == 0;
  }

  template <class... Arguments>
  std::optional<unsigned> number(const char* name, Arguments... arguments) const {
    unsigned value = 0;
    if (call(name, arguments..., &value)) return value;
    return {};
  }

  /// For the calls that give a present mode and the one after a reboot.
  std::optional<unsigned> mode(const char* name, Gpu gpu) const {
    unsigned present = 0;
    if (number(name, gpu, &present)) return present;
    return {};
  }

  template <class... Arguments>
  std::string text(const char* name, Arguments... arguments) const {
    std::array<char, 96> buffer{};
    return call(name, arguments..., buffer.data(), static_cast<unsigned>(buffer.size())) ? buffer.data() : "";
  }

 private:
  platform::Library library_ =
      platform::load_system_library(platform::is_windows ? "nvml.dll" : "libnvidia-ml.so.1");
  bool started_;
};

std::optional<std::uint32_t> count_processes(const Nvml& nvml, Gpu gpu) {
  std::vector<unsigned> pids;
  for (const char* name :
       {"nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetGraphicsRunningProcesses_v3"}) {
    std::vector<ProcessInfo> found(1024);
    auto count = static_cast<unsigned>(found.size());
    if (!nvml.call(name, gpu, &count, found.data())) return {};
    found.resize(count);
    for (const ProcessInfo& process : found) add_once(pids, process.pid);
  }
  return static_cast<std::uint32_t>(pids.size());
}

void read_gpu(const Nvml& nvml, Gpu gpu, NvmlReading& reading) {
  // Only the second version knows MCDM.
  std::optional<unsigned> model = nvml.mode("nvmlDeviceGetDriverModel_v2", gpu);
  if (!model) model = nvml.mode("nvmlDeviceGetDriverModel", gpu);
  if (model && *model < driver_models.size()) reading.driver_model = driver_models.at(*model);
  if (const auto mig = nvml.mode("nvmlDeviceGetMigMode", gpu)) reading.mig = *mig != 0;
  if (const auto active = nvml.number("nvmlDeviceGetDisplayActive", gpu))
    reading.drives_display = *active != 0;
  reading.processes = count_processes(nvml, gpu);
  reading.sm_clock_mhz = nvml.number("nvmlDeviceGetClockInfo", gpu, sm_clock);
  reading.max_sm_clock_mhz = nvml.number("nvmlDeviceGetMaxClockInfo", gpu, sm_clock);
  reading.memory_clock_mhz = nvml.number("nvmlDeviceGetClockInfo", gpu, memory_clock);
  unsigned long long events = 0;
  if (!nvml.call("nvmlDeviceGetCurrentClocksEventReasons", gpu, &events)) {
    nvml.call("nvmlDeviceGetCurrentClocksThrottleReasons", gpu, &events);  // Its name in older drivers.
  }
  for (const ClockEvent& slowdown : slowdowns) {
    if ((events & slowdown.bits) != 0) reading.throttling.emplace_back(slowdown.name);
  }
}

}  // namespace

NvmlReading read_nvml(const std::optional<CudaDevice>& device) {
  const Nvml nvml;
  NvmlReading reading;
  reading.driver = nvml.text("nvmlSystemGetDriverVersion");
  Gpu gpu = nullptr;
  if (device && nvml.call("nvmlDeviceGetHandleByUUID", ("GPU-" + to_string(device->uuid)).c_str(), &gpu)) {
    read_gpu(nvml, gpu, reading);
    return reading;
  }
  // CUDA sees no GPU, or a MIG slice, whose UUID is not its GPU's.
  const unsigned count = nvml.number("nvmlDeviceGetCount_v2").value_or(0);
  for (unsigned index = 0; index < count; ++index) {
    if (!nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &gpu)) continue;
    reading.gpus.push_back(nvml.text("nvmlDeviceGetName", gpu));
    if (count == 1) read_gpu(nvml, gpu, reading);
  }
  return reading;
}

}  // namespace interopbench::harness
