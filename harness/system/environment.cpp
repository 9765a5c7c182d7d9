#include "system/environment.hpp"

#include "catalog/routes.hpp"
#include "support/text.hpp"
#include "system/diagnosis.hpp"

namespace interopbench::harness {
namespace {

void note_other_processes(Environment& environment, std::uint32_t others) {
  environment.gpu.other_processes = std::max(environment.gpu.other_processes.value_or(0), others);
  // A desktop always has some, and a warning of its own.
  if (others == 0 || environment.gpu.drives_display.value_or(false)) return;
  add_once(environment.warnings,
           "Other processes were using the GPU, and their work lengthens a hand-off. "
           "nvidia-smi lists them.");
}

void keep_lowest(std::optional<std::uint32_t>& lowest, std::optional<std::uint32_t> value) {
  if (value) lowest = std::min(lowest.value_or(*value), *value);
}

GpuRecord describe_gpu(const SystemInfo& system) {
  const CudaDevice& device = *system.device;
  GpuRecord gpu;
  gpu.name = device.name;
  gpu.driver = system.nvml.driver;
  gpu.uuid = to_string(device.uuid);
  gpu.compute_capability = fmt::format("{}.{}", device.major, device.minor);
  gpu.memory_bytes = device.memory_bytes;
  gpu.l2_bytes = device.l2_bytes;
  gpu.cuda_runtime = cuda_version_text(system.cuda.runtime_version);
  gpu.cuda_driver = cuda_version_text(system.cuda.driver_version);
  gpu.driver_model = device.tcc ? "TCC" : system.nvml.driver_model;
  gpu.hardware_scheduling = system.hardware_scheduling;
  gpu.mps = device.mps;
  gpu.mig = system.nvml.mig;
  gpu.drives_display = system.nvml.drives_display;
  gpu.max_sm_clock_mhz = system.nvml.max_sm_clock_mhz;
  return gpu;
}

}  // namespace

Environment describe_environment(const SystemInfo& system) {
  Environment environment{"cpu", system.host.os, system.host.cpu, {}, {}, {}};
  const auto warn_if = [&environment](bool condition, const char* warning) {
    if (condition) environment.warnings.emplace_back(warning);
  };
  warn_if(!system.variable("VK_INSTANCE_LAYERS").value_or("").empty(),
          "VK_INSTANCE_LAYERS is set, and layers slow Vulkan down.");
  if (!system.device) return environment;
  environment.compute = system.cuda.stand_in ? "stand-in" : "cuda";
  environment.gpu = describe_gpu(system);
  warn_if(system.variable("CUDA_LAUNCH_BLOCKING") == "1", "CUDA_LAUNCH_BLOCKING=1 makes every launch wait.");
  warn_if(system.device->mps, "CUDA runs under MPS, which changes how the GPU passes between contexts.");
  warn_if(system.nvml.drives_display.value_or(false),
          "The GPU drives a display, and the desktop takes turns on it.");
  if (system.nvml.processes) note_other_processes(environment, *system.nvml.processes);
  return environment;
}

void add_reading_under_load(Environment& environment, const NvmlReading& reading) {
  // Counted and not matched by number, since NVML gives a container the host's process numbers.
  if (reading.processes) note_other_processes(environment, std::max(*reading.processes, 1U) - 1);
  keep_lowest(environment.gpu.sm_clock_mhz, reading.sm_clock_mhz);
  keep_lowest(environment.gpu.memory_clock_mhz, reading.memory_clock_mhz);
  for (const std::string& cause : reading.throttling) {
    add_once(environment.gpu.throttling, cause);
    add_once(environment.warnings, fmt::format("The GPU's clocks were held down: {}.", cause));
  }
}

void add_adapter(Environment& environment, std::string_view backend, Adapter adapter) {
  // They served to match the adapter to the CUDA device, whose UUID is recorded.
  adapter.uuid.reset();
  adapter.luid.reset();
  environment.backends.emplace(backend, std::move(adapter));
}

bool runs_on_dxvk(const Environment& environment, const std::string& route) {
  const auto adapter = environment.backends.find(std::string(route_named(route).backend()));
  return route_named(route).systems == Systems::linux_only ||
         (route_named(route).is_staged() && adapter != environment.backends.end() &&
          adapter->second.vendor == "DXVK");
}

std::string_view lasting_drawback(const Environment& environment, const std::string& route) {
  if (runs_on_dxvk(environment, route)) return dxvk_drawback;
  return route_named(route).runs_in_queue() ? queue_drawback : "";
}

std::string route_label(const Environment& environment, const std::string& route) {
  return route == "d3d11/staged" && runs_on_dxvk(environment, route) ? route + " on DXVK" : route;
}

std::vector<std::string> differences(const Environment& then, const Environment& now) {
  std::vector<std::string> found;
  const auto compare = [&found](std::string_view what, const std::string& before, const std::string& after) {
    if (before != after) found.push_back(fmt::format("{}: {}, now {}", what, quote(before), quote(after)));
  };
  compare("compute", then.compute, now.compute);
  compare("OS", then.os, now.os);
  compare("CPU", then.cpu, now.cpu);
  compare("GPU", then.gpu.name, now.gpu.name);
  compare("GPU's UUID", then.gpu.uuid, now.gpu.uuid);
  compare("driver", then.gpu.driver, now.gpu.driver);
  compare("CUDA runtime", then.gpu.cuda_runtime, now.gpu.cuda_runtime);
  compare("CUDA driver", then.gpu.cuda_driver, now.gpu.cuda_driver);
  if (then.gpu.hardware_scheduling && now.gpu.hardware_scheduling)
    compare("hardware GPU scheduling", *then.gpu.hardware_scheduling ? "on" : "off",
            *now.gpu.hardware_scheduling ? "on" : "off");
  for (const auto& [backend, adapter] : now.backends) {
    const auto before = then.backends.find(backend);
    if (before == then.backends.end()) continue;
    compare(backend + " adapter", before->second.name, adapter.name);
    compare(backend + " driver", before->second.driver, adapter.driver);
  }
  return found;
}

}  // namespace interopbench::harness
