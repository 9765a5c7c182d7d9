#include "d3d11/passes/runtime.hpp"

#include <vkd3d_shader.h>

#include <cstdlib>

#include "d3d11/dxvk/device.hpp"
#include "d3d11/dxvk/hook.hpp"
#include "d3d11/dxvk/interfaces.hpp"
#include "vulkan/interop/gpu.hpp"

namespace interopbench::d3d11 {

void prepare_runtime(bool for_sharing) {
  hook::set_enabled(for_sharing);
  // DXVK needs SDL even with no window, and would write logs and a cache into the user's folders.
  // NVIDIA's driver stops loading after about a hundred unloads, and each DXGI factory would unload it.
  for (const auto& [name, value] : {std::pair("DXVK_WSI_DRIVER", "SDL3"),
                                    {"SDL_VIDEO_DRIVER", "offscreen"},
                                    {"SDL_NO_SIGNAL_HANDLERS", "1"},
                                    {"VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "1"},
                                    {"DXVK_LOG_PATH", "none"},
                                    {"DXVK_SHADER_CACHE", "0"}}) {
    setenv(name, value, 0);
  }
}

// DXGI's own description will not do: CUDA has no LUID on Linux, and DXVK calls an NVIDIA GPU an AMD one.
void identify(IDXGIAdapter1& adapter, harness::Adapter& description) {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  dxvk::interface_of<dxvk::Adapter>(&adapter)->handles(&instance, &handle);
  const vulkan::PhysicalDevice gpu = vulkan::describe(
      INTEROPBENCH_VK_FIND(hook::loader(), instance, vkGetPhysicalDeviceProperties2), handle);
  description.name = "DXVK on " + std::string(gpu.properties.deviceName);
  description.vendor = "DXVK";
  description.driver = "DXVK " INTEROPBENCH_DXVK_VERSION " on " + gpu.driver;
  description.uuid = gpu.uuid;
  description.software = gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

std::string runtime_caveat() {
  return "this Direct3D is DXVK's: its times are what a Direct3D program pays on Linux, and say nothing "
         "about Windows";
}

SharingRoute sharing_route() { return {"d3d11/dxvk", make_dxvk_device}; }

Refusal why_no_window() { return "Direct3D on DXVK is measured with no window: leave out --window"; }

HWND handle_of(Window& /*window*/) { throw Error(ErrorKind::unsupported, why_no_window().value_or("")); }

Compiled compile_hlsl(const std::string& text, const char* name, const char* profile) {
  const vkd3d_shader_hlsl_source_info hlsl{
      .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .entry_point = "main", .profile = profile};
  const vkd3d_shader_compile_info job{.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                      .next = &hlsl,
                                      .source = {text.data(), text.size()},
                                      .source_type = VKD3D_SHADER_SOURCE_HLSL,
                                      .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
                                      .log_level = VKD3D_SHADER_LOG_ERROR,
                                      .source_name = name};
  vkd3d_shader_code code{};
  char* messages = nullptr;
  const bool compiled = vkd3d_shader_compile(&job, &code, &messages) == VKD3D_OK;
  const std::unique_ptr<vkd3d_shader_code, decltype(&vkd3d_shader_free_shader_code)> owned_code(
      &code, vkd3d_shader_free_shader_code);
  const std::unique_ptr<char, decltype(&vkd3d_shader_free_messages)> owned_messages(
      messages, vkd3d_shader_free_messages);
  return {compiled ? std::string(static_cast<const char*>(code.code), code.size) : "",
          messages != nullptr ? messages : ""};
}

}  // namespace interopbench::d3d11
