#include "system/diagnosis.hpp"

#include "cases/plan.hpp"
#include "support.hpp"
#include "system/environment.hpp"

namespace interopbench::harness {
namespace {

const Adapter nvidia{"NVIDIA RTX", "NVIDIA", "4.6", "580", Uuid{1}, {}};
const Adapter llvmpipe{"llvmpipe", "Mesa", "4.5", "22", {}, {}, true};
const Adapter intel{"Intel UHD", "Intel", "4.6", "22", Uuid{9}, {}, false, true};

/// Starts as a healthy Linux desktop, and each test breaks one thing.
class Diagnosing : public testing::Test {
 protected:
  Diagnosing() {
    system.host.windows = false;
    system.cuda = {true, false, 13000, 13000, 0, "", {{0, "NVIDIA RTX", {1}}}};
    system.device = system.cuda.devices[0];
    system.variables["DISPLAY"] = ":0";
    system.surveys["gl"].adapters = {llvmpipe, nvidia};
    system.surveys["vulkan"].adapters = {nvidia};
  }

  void lose_cuda(int error_code) {
    system.device.reset();
    system.cuda.devices.clear();
    system.cuda.error_code = error_code;
  }

  void expect(const std::string& code, std::string_view words, const std::string& route = "gl/register") {
    spec.route = route;
    const Finding finding = diagnose_case(system, spec, Status::unavailable, "error 999").value_or(Finding{});
    EXPECT_EQ(finding.code, code);
    EXPECT_MENTIONS(finding.text(), words);
  }

  SystemInfo system;
  Case spec = case_of_width(64);
};

TEST_F(Diagnosing, InventsNoCauseOnAHealthyMachine) {
  EXPECT_FALSE(diagnose_cuda(system));
  for (const Status status : {Status::unavailable, Status::error, Status::unsupported, Status::wrong_data}) {
    EXPECT_FALSE(diagnose_case(system, spec, status, "VK_FORMAT_R8_UNORM failed"));
  }
}

TEST_F(Diagnosing, ADriverThatDoesNotLoadGivesTheLoadersReason) {
  system.surveys["vulkan"] = {true, "", {llvmpipe}, "libXext.so.6: cannot open shared object file"};
  expect("driver-not-loaded", "libXext.so.6", "vulkan/timeline");
  expect("driver-not-loaded", "libXext.so.6", "gl/external");
}

TEST_F(Diagnosing, AGpuOlderThanTheKernels) {
  system.device->major = 6;
  system.device->minor = 1;
  system.oldest_architecture = 75;
  EXPECT_MENTIONS(diagnose_old_gpu(system, route_named("gl/staged")).value_or(Finding{}).text(),
                  "CUDA 12.8 or 12.9, and with 61");
  system.oldest_architecture = 61;
  EXPECT_FALSE(diagnose_old_gpu(system, route_named("gl/staged")));
  EXPECT_TRUE(diagnose_old_gpu(system, route_named("vulkan/in-queue")));
}

TEST_F(Diagnosing, EachSetUpGetsItsOwnRemedy) {
  const auto remedy = [this](std::string_view adapter) {
    return diagnose_misplaced(system, "gl", "It", adapter).remedy;
  };
  EXPECT_FALSE(diagnose_set_up(system, "gl"));
  EXPECT_TRUE(remedy("Intel UHD").starts_with("Set __NV_PRIME_RENDER_OFFLOAD=1"));
  EXPECT_TRUE(remedy("llvmpipe").starts_with("Install the OpenGL part"));
  system.cuda.devices.push_back({1, "NVIDIA T4", {2}});
  EXPECT_MENTIONS(remedy("NVIDIA T4"), "cudaSetDevice");
  system.host.container = true;
  EXPECT_MENTIONS(remedy("llvmpipe"), "NVIDIA_DRIVER_CAPABILITIES=all");
  system.variables["DISPLAY"] = "localhost:10.0";
  EXPECT_MENTIONS(remedy("llvmpipe"), "DISPLAY=:0");
  EXPECT_OMITS(remedy("llvmpipe"), "OFFLOAD");
  EXPECT_EQ(diagnose_set_up(system, "gl").value_or(Finding{}).code, "remote-display");
  system.variables["VGL_ISACTIVE"] = "1";
  EXPECT_MENTIONS(remedy("llvmpipe"), "vglrun -d");
}

TEST(Hints, ChangeNoNumberAndNoKindOfChannel) {
  for (const auto& [axis, typed] : {std::pair("route", "d3d12"),
                                    {"route", "d3d9"},
                                    {"resource", "texture1d"},
                                    {"format", "rgba8sint"},
                                    {"format", "rgba16ui"},
                                    {"format", "yuv420p10le"}}) {
    Plan plan;
    const std::string message = refusal([&, name = axis, value = typed] { add_values(plan, name, value); });
    EXPECT_FALSE(message.empty());
    EXPECT_OMITS(message, "Did you mean");
  }
}

TEST_F(Diagnosing, NoToolkit) {
  lose_cuda(0);
  system.cuda.built = false;
  expect("not-built", "Install the CUDA toolkit");
}

TEST_F(Diagnosing, NoDriver) {
  lose_cuda(35);
  system.cuda.driver_version = 0;
  expect("no-driver", "No NVIDIA driver");
  system.host.container = true;
  expect("no-driver", "--gpus all");
  system.host.wsl = true;
  expect("no-driver", "on Windows");
}

TEST_F(Diagnosing, DriverOlderThanTheRuntime) {
  lose_cuda(35);
  system.cuda.driver_version = 12040;
  expect("old-driver", "up to 12.4, and this program was built with 13.0");
}

TEST_F(Diagnosing, HiddenGpu) {
  lose_cuda(100);
  system.cuda.problem = "CUDA finds no device";
  expect("no-device", "CUDA finds no device");
  system.variables["CUDA_VISIBLE_DEVICES"] = "";
  expect("gpu-hidden", "CUDA_VISIBLE_DEVICES=''");
}

TEST_F(Diagnosing, SoftwareRenderer) {
  system.surveys["gl"].adapters = {llvmpipe};
  expect("software-renderer", "only llvmpipe");
  EXPECT_EQ(diagnose_case(system, spec, Status::error, "999")->code, "software-renderer");
  system.variables["__EGL_VENDOR_LIBRARY_FILENAMES"] = "50_mesa.json";
  expect("driver-overridden", "__EGL_VENDOR_LIBRARY_FILENAMES");
}

TEST_F(Diagnosing, IntegratedGpu) {
  system.surveys["gl"].adapters = system.surveys["vulkan"].adapters = {intel, llvmpipe};
  expect("integrated-gpu", "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia");
  expect("integrated-gpu", "__VK_LAYER_NV_optimus=NVIDIA_only", "vulkan/timeline");
}

TEST_F(Diagnosing, GraphicsOnAnotherCudaDevice) {
  system.device = system.cuda.devices.emplace_back(CudaDevice{1, "NVIDIA RTX", {2}});
  expect("other-gpu", "--device 0");
}

TEST_F(Diagnosing, NoVulkanDriver) {
  system.surveys["vulkan"].adapters.clear();
  expect("no-graphics-driver", "Vulkan part of NVIDIA's driver", "vulkan/binary");
  lose_cuda(100);
  expect("no-graphics-driver", "mesa-vulkan-drivers", "vulkan/staged");
}

TEST_F(Diagnosing, DxvkLacksAVulkanDriverAndNeverADirect3dOne) {
  if (platform::is_windows) GTEST_SKIP() << "Windows has a Direct3D of its own";
  system.surveys["d3d11"].adapters.clear();
  expect("no-graphics-driver", "Update NVIDIA's driver", "d3d11/dxvk");
  system.surveys["vulkan"].adapters = {llvmpipe};
  expect("software-renderer", "Vulkan part of NVIDIA's driver", "d3d11/dxvk");
  lose_cuda(100);
  expect("no-graphics-driver", "VK_ADD_DRIVER_FILES", "d3d11/staged");
  system.surveys["vulkan"].adapters.clear();
  expect("no-graphics-driver", "mesa-vulkan-drivers", "d3d11/staged");
}

TEST_F(Diagnosing, Container) {
  system.host.container = true;
  system.variables["NVIDIA_DRIVER_CAPABILITIES"] = "compute,utility";
  system.surveys["gl"].adapters.clear();
  expect("container", "NVIDIA_DRIVER_CAPABILITIES=all");
  system.surveys["gl"].loader_found = false;
  expect("no-loader", "missing from this container. Install it (libegl1");
}

TEST_F(Diagnosing, PlatformsWithNoGraphics) {
  system.surveys["gl"].adapters = {llvmpipe};
  system.device->tcc = true;
  expect("tcc", "WDDM");
  system.host.wsl = true;
  expect("wsl", "WSL2");
  system.nvml.mig = true;
  expect("mig", "whole GPU");
}

TEST_F(Diagnosing, DisplaysMatterOnlyToAWindow) {
  system.variables["DISPLAY"] = "localhost:10.0";
  expect("", "");
  spec.window = true;
  expect("remote-display", "DISPLAY=:0");
  system.variables.erase("DISPLAY");
  expect("no-display", "leave out --window");
  system.host.windows = system.host.remote = true;
  expect("remote-display", "Remote Desktop");
}

TEST_F(Diagnosing, MissingExtension) {
  EXPECT_EQ(diagnose_case(system, spec, Status::unsupported, "no GL_EXT_semaphore")->code,
            "missing-extension");
}

TEST_F(Diagnosing, OurOwnWorkerIsNoOtherUser) {
  system.nvml.processes = 0;
  Environment environment = describe_environment(system);
  add_reading_under_load(environment, {.processes = 1, .sm_clock_mhz = 1900});
  EXPECT_EQ(environment.warnings, Lines{});
  add_reading_under_load(environment, {.processes = 3, .sm_clock_mhz = 1200, .throttling = {"temperature"}});
  add_reading_under_load(environment, {.processes = 2, .sm_clock_mhz = 1500});
  EXPECT_EQ(environment.gpu.other_processes, 2U);
  EXPECT_EQ(environment.gpu.sm_clock_mhz, 1200U);
  ASSERT_EQ(environment.warnings.size(), 2U);
  EXPECT_MENTIONS(environment.warnings[1], "temperature");
}

TEST_F(Diagnosing, WhatSpoilsARunIsAWarning) {
  system.device->mps = true;
  system.nvml.drives_display = true;
  system.variables["CUDA_LAUNCH_BLOCKING"] = "1";
  const std::string warnings = join(describe_environment(system).warnings);
  for (const char* cause : {"MPS", "display", "CUDA_LAUNCH_BLOCKING"}) EXPECT_MENTIONS(warnings, cause);
}

}  // namespace
}  // namespace interopbench::harness
