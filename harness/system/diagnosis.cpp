#include "system/diagnosis.hpp"

#include "catalog/routes.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

using MaybeFinding = std::optional<Finding>;

constexpr int cuda_error_insufficient_driver = 35;
constexpr int cuda_error_no_device = 100;

constexpr const char* container_remedy =
    "Start the container with --gpus all and NVIDIA_DRIVER_CAPABILITIES=all.";

Finding mig_finding() {
  return {"mig", "The GPU is split by MIG, under which it has no graphics APIs.",
          "Use a whole GPU, or have the machine's owner turn MIG off."};
}

/// Set-ups in which no graphics API reaches the CUDA device, whatever is installed.
MaybeFinding diagnose_platform(const SystemInfo& system) {
  if (!system.device) return {};
  if (system.nvml.mig.value_or(false) || mentions(system.device->name, " MIG ")) return mig_finding();
  if (system.host.wsl) {
    return Finding{
        "wsl", "Under WSL2, graphics goes through Direct3D 12 and cannot share with CUDA.",
        "Only the staged routes run here. For the others, run the Windows build, or Linux itself."};
  }
  if (system.device->tcc) {
    return Finding{"tcc", "The GPU uses the TCC driver model, which has no graphics.",
                   "Switch it to WDDM with 'nvidia-smi -dm 0', or choose another with --device."};
  }
  return {};
}

MaybeFinding diagnose_virtualgl(const SystemInfo& system) {
  if (!system.variable("VGL_ISACTIVE")) return {};
  return Finding{"virtualgl",
                 "VirtualGL draws on the display or device that VGL_DISPLAY names, which may not be CUDA's.",
                 "Name the CUDA GPU's, as in 'vglrun -d :0.1' or 'vglrun -d egl1'."};
}

MaybeFinding diagnose_container(const SystemInfo& system, const std::string& seen) {
  const std::string capabilities = system.variable("NVIDIA_DRIVER_CAPABILITIES").value_or("");
  if (!system.host.container || mentions(capabilities, "graphics") || mentions(capabilities, "all"))
    return {};
  return Finding{"container", seen + ": this container lacks the graphics part of NVIDIA's driver.",
                 container_remedy};
}

MaybeFinding diagnose_display(const SystemInfo& system) {
  if (system.host.windows) {
    if (!system.host.remote) return {};
    return Finding{"remote-display", "This is a Remote Desktop session, which may not be drawn by the GPU.",
                   "Run at the machine's own screen."};
  }
  const std::string display = system.variable("DISPLAY").value_or("");
  if (display.empty() && system.variable("WAYLAND_DISPLAY").value_or("").empty()) {
    return Finding{"no-display", "A window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set.",
                   "Run in a desktop session, or leave out --window."};
  }
  if (display.empty() || display.starts_with(':') || display.starts_with("unix:")) return {};
  return Finding{"remote-display",
                 "DISPLAY leads to another machine, as under ssh -X, so this GPU does not draw it.",
                 "Use the machine's own display (DISPLAY=:0), or VirtualGL, or no window: an EGL context "
                 "needs none, and our runs need none without --window."};
}

MaybeFinding diagnose_remote(const SystemInfo& system) {
  if (auto finding = diagnose_virtualgl(system)) return finding;
  MaybeFinding finding = diagnose_display(system);
  return finding && finding->code == "remote-display" ? finding : std::nullopt;
}

std::string offload_remedy(const SystemInfo& system, std::string_view backend) {
  if (system.host.windows) {
    return "Choose 'High performance' for this program in Windows' graphics settings.";
  }
  return fmt::format("Set __NV_PRIME_RENDER_OFFLOAD=1 {}.", backend_named(backend).offload_setting);
}

/// A variable that steers the API away from NVIDIA's driver.
std::optional<std::string_view> steering_variable(const SystemInfo& system, std::string_view backend) {
  for (const std::string_view name : split(backend_named(backend).driver_variables, ',')) {
    const auto value = system.variable(name);
    if (value && !mentions(lower_case(*value), "nvidia")) return name;
  }
  return {};
}

Finding missing_loader(const SystemInfo& system, std::string_view backend) {
  const std::string_view package = backend_named(backend).loader_package;
  return {"no-loader",
          fmt::format("The {} loader library is missing{}.", backend_named(backend).title,
                      system.host.container ? " from this container" : ""),
          system.host.windows ? "Install the graphics driver, which brings it."
                              : fmt::format("Install it ({} on Debian and Ubuntu).", package)};
}

/// The API works, or could, but not on the device that is needed.
Finding missing_gpu(const SystemInfo& system, std::string_view backend,
                    const std::vector<Adapter>& adapters) {
  std::vector<std::string> names;
  names.reserve(adapters.size());
  for (const Adapter& adapter : adapters) names.push_back(adapter.name);
  const std::string_view api = backend_named(backend).title;
  const std::string seen = adapters.empty() ? fmt::format("{} finds no device", api)
                                            : fmt::format("{} finds only {}", api, join(names, " and "));
  if (const auto name = steering_variable(system, backend)) {
    return {"driver-overridden", fmt::format("{}, and {} points away from NVIDIA's driver.", seen, *name),
            "Unset that variable."};
  }
  if (!system.device) {
    return {"no-graphics-driver", seen + ".",
            system.host.windows
                ? "Install the graphics driver."
                : "Install the GPU's driver, or Mesa's software one (libegl-mesa0, libgl1-mesa-dri "
                  "and mesa-vulkan-drivers on Debian and Ubuntu)."};
  }
  if (auto finding = diagnose_container(system, seen)) return *finding;
  for (const CudaDevice& other : system.cuda.devices) {
    if (std::any_of(adapters.begin(), adapters.end(), [&](const Adapter& a) { return is_on(a, other); })) {
      return {"other-gpu", fmt::format("{}, which is not CUDA device {}.", seen, system.device->ordinal),
              fmt::format("Use --device {}.", other.ordinal)};
    }
  }
  const std::string install =
      fmt::format("Install the {} part of NVIDIA's driver, which headless packages leave out.", api);
  if (adapters.empty()) return {"no-graphics-driver", seen + ".", install};
  if (std::all_of(adapters.begin(), adapters.end(), [](const Adapter& a) { return a.software; })) {
    return {"software-renderer", seen + ", a software renderer, which CUDA cannot share with.",
            fmt::format("{} On a laptop with two GPUs: {}", install, offload_remedy(system, backend))};
  }
  const bool integrated =
      std::any_of(adapters.begin(), adapters.end(), [](const Adapter& a) { return a.integrated; });
  return {integrated ? "integrated-gpu" : "other-gpu",
          fmt::format("{}, {}not the CUDA device.", seen, integrated ? "an integrated GPU and " : ""),
          offload_remedy(system, backend)};
}

/// No driver has a Direct3D part on Linux: DXVK lists the Vulkan devices that have all it needs.
Finding refused_by_dxvk(const SystemInfo& system) {
  return {"no-graphics-driver",
          fmt::format("Direct3D 11 runs on DXVK here, which accepts no Vulkan driver{}.",
                      system.device ? " of the CUDA device" : ""),
          system.device ? "Update NVIDIA's driver, with its Vulkan part."
                        : "Update the Vulkan driver, or set VK_ADD_DRIVER_FILES to the newer Mesa that "
                          "scripts/fetch-dxvk unpacks: build/dxvk/usr/share/vulkan/icd.d/lvp_icd.json."};
}

MaybeFinding diagnose_graphics(const SystemInfo& system, std::string_view backend) {
  const auto found = system.surveys.find(backend);
  if (found == system.surveys.end()) return {};
  const AdapterList& survey = found->second;
  const auto usable = [&system](const Adapter& adapter) {
    return !system.device || system.cuda.stand_in || is_on(adapter, *system.device);
  };
  if (std::any_of(survey.adapters.begin(), survey.adapters.end(), usable)) return {};
  if (auto finding = diagnose_platform(system)) return finding;
  if (!survey.loader_found) return missing_loader(system, backend);
  if (!survey.load_errors.empty()) {
    return Finding{"driver-not-loaded",
                   fmt::format("A driver for {} is installed, but does not load. The loader says: {}.",
                               backend_named(backend).title, survey.load_errors),
                   "Install the library that it names, or the rest of that driver."};
  }
  if (system.host.windows && system.host.remote) return diagnose_display(system);
  if (backend == "d3d11" && !system.host.windows) return refused_by_dxvk(system);
  return missing_gpu(system, backend, survey.adapters);
}

MaybeFinding diagnose_extension(std::string_view reason) {
  for (const char* prefix : {"GL_EXT_", "GL_ARB_", "GL_NV_", "VK_KHR_", "VK_EXT_", "VK_NV_", "VK_NVX_"}) {
    if (!mentions(reason, prefix)) continue;
    return Finding{"missing-extension", "The driver lacks an extension that this route needs.",
                   "Update the driver, or use another route."};
  }
  return {};
}

}  // namespace

std::string cuda_version_text(int version) {
  return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

MaybeFinding diagnose_cuda(const SystemInfo& system) {
  const CudaSystem& cuda = system.cuda;
  if (system.device) return {};
  if (!system.cuda_answered) {
    return Finding{"driver-fault", fmt::format("Asking CUDA for its devices failed: {}.", cuda.problem),
                   "See whether nvidia-smi works; the driver may need a reboot."};
  }
  if (!cuda.built) {
    return Finding{"not-built", "This program was built without CUDA.",
                   "Install the CUDA toolkit, 12.8 or later, and build again."};
  }
  if (cuda.runtime_version == 0 && system.host.windows) return Finding{"no-runtime", cuda.problem, ""};
  if (cuda.driver_version == 0) {
    if (system.host.wsl) {
      return Finding{"no-driver", "WSL2 finds no NVIDIA driver.", "Install it on Windows, not inside WSL."};
    }
    if (system.host.container) {
      return Finding{"no-driver", "There is no NVIDIA driver in this container.",
                     fmt::format("The host needs an NVIDIA GPU and its driver. {}", container_remedy)};
    }
    return Finding{"no-driver", "No NVIDIA driver is installed.", "CUDA needs an NVIDIA GPU and its driver."};
  }
  // CUDA runs on any driver of its own major version.
  if (cuda.driver_version / 1000 < cuda.runtime_version / 1000 ||
      cuda.error_code == cuda_error_insufficient_driver) {
    return Finding{
        "old-driver",
        fmt::format("The NVIDIA driver runs CUDA up to {}, and this program was built with {}.",
                    cuda_version_text(cuda.driver_version), cuda_version_text(cuda.runtime_version)),
        "Update the driver, or build with an older toolkit (12.8 or later)."};
  }
  const auto visible = system.variable("CUDA_VISIBLE_DEVICES");
  if (visible && (cuda.error_code == cuda_error_no_device || cuda.error_code == 0)) {
    return Finding{"gpu-hidden", fmt::format("CUDA_VISIBLE_DEVICES={} hides every GPU.", quote(*visible)),
                   "Unset it, or set it to a number that 'nvidia-smi -L' lists."};
  }
  if (system.nvml.mig.value_or(false)) return mig_finding();
  return Finding{"no-device", cuda.problem.empty() ? "CUDA finds no device." : cuda.problem, ""};
}

MaybeFinding diagnose_old_gpu(const SystemInfo& system, const RouteInfo& route) {
  const int architecture = system.device ? 10 * system.device->major + system.device->minor : 0;
  if (architecture == 0 || system.cuda.stand_in) return {};
  if (architecture >= system.oldest_architecture) {
    if (architecture >= 75 || !route.runs_in_queue()) return {};
    return Finding{"old-gpu", "Our kernels for a Vulkan queue need compute capability 7.5.",
                   "Use vulkan/timeline."};
  }
  return Finding{"old-gpu",
                 fmt::format("{} has compute capability {:.1f}, and this build's kernels need {:.1f}.",
                             system.device->name, architecture / 10.0, system.oldest_architecture / 10.0),
                 fmt::format("CUDA 13 has dropped such GPUs, so build with CUDA 12.8 or 12.9, and with {} "
                             "in INTEROPBENCH_CUDA_ARCHITECTURES.",
                             architecture)};
}

Finding diagnose_misplaced(const SystemInfo& system, std::string_view backend, std::string_view subject,
                           std::string_view adapter) {
  if (auto finding = diagnose_platform(system)) return *finding;
  const std::string seen = fmt::format("{} is on {}, which is not the CUDA device", subject, adapter);
  if (const auto remote = diagnose_remote(system))
    return {remote->code, seen + ". " + remote->cause, remote->remedy};
  const bool is_software = is_software_renderer(adapter);
  const bool has_second = system.cuda.devices.size() > 1 && !is_software && !mentions(adapter, "Intel") &&
                          !mentions(adapter, "AMD");
  const auto variable = steering_variable(system, backend);
  if (auto finding = diagnose_container(system, seen); finding && !variable && !has_second) return *finding;
  std::string remedy = offload_remedy(system, backend);
  if (has_second) {
    remedy =
        "Choose the GPU that drives the display as the CUDA device: with --device here, and with "
        "cudaSetDevice in your program.";
  } else if (is_software && !system.host.windows) {
    remedy =
        fmt::format("Install the {} part of NVIDIA's driver. With it, on a laptop or under Xvfb or VNC: {}",
                    backend_named(backend).title, remedy);
  }
  return {"window-elsewhere", seen + ", so CUDA cannot share with it.",
          (variable ? fmt::format("{} points away from NVIDIA's driver. ", *variable) : "") + remedy};
}

MaybeFinding diagnose_set_up(const SystemInfo& system, std::string_view backend) {
  if (auto finding = diagnose_platform(system)) return finding;
  if (auto finding = diagnose_graphics(system, backend)) return finding;
  // A display decides where OpenGL's context is, and Vulkan's program chooses for itself.
  if (backend == "vulkan") return {};
  if (auto finding = diagnose_remote(system)) return finding;
  const auto survey = system.surveys.find(backend);
  for (const Adapter& adapter :
       survey == system.surveys.end() ? std::vector<Adapter>{} : survey->second.adapters) {
    if (adapter.integrated)
      return Finding{
          "integrated-gpu",
          fmt::format("A window's context is on {}, unless the program is offloaded.", adapter.name),
          offload_remedy(system, backend)};
  }
  if (system.cuda.devices.size() < 2) return {};
  return Finding{"other-gpu", "There are several CUDA devices, and graphics may be on another than device 0.",
                 "Pass cudaSetDevice the one that cudaGLGetDevices or cudaD3D11GetDevice names."};
}

MaybeFinding diagnose_case(const SystemInfo& system, const Case& spec, Status status,
                           std::string_view reason) {
  const RouteInfo& route = route_named(spec.route);
  if (status == Status::unsupported) return diagnose_extension(reason);
  if (status != Status::unavailable && status != Status::error) return {};
  if (!route.is_staged() && !system.device) return diagnose_cuda(system);
  if (route.needs_vulkan()) {
    if (auto finding = diagnose_graphics(system, "vulkan"); finding && finding->code == "driver-not-loaded")
      return finding;
  }
  if (auto finding = diagnose_graphics(system, route.backend())) {
    // DXVK sees only what Vulkan does, so a fault of Vulkan's is the cause.
    return route.needs_dxvk() ? diagnose_graphics(system, "vulkan").value_or(*finding) : finding;
  }
  if (status == Status::error) return {};
  if (!spec.window) return diagnose_extension(reason);
  if (auto finding = diagnose_display(system); finding && !diagnose_virtualgl(system)) return finding;
  if (!mentions(reason, not_on_cuda_gpu)) return {};
  return diagnose_misplaced(system, route.backend(), "A window on this display", "another device");
}

}  // namespace interopbench::harness
