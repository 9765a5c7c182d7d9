#pragma once

// All that the passes need which differs between Windows' Direct3D and DXVK. Each has a file of these.

#include "d3d11/interop/resource.hpp"
#include "graphics/backend.hpp"
#include "window/window.hpp"

namespace interopbench::d3d11 {

/// Comes before a factory is made. The staged route is measured on a runtime that nothing has changed.
void prepare_runtime(bool for_sharing);
/// Adds what tells the adapter from others, and names the runtime unless it is Windows' own.
void identify(IDXGIAdapter1& adapter, harness::Adapter& description);
/// For a case's notes; empty for Windows' own.
[[nodiscard]] std::string runtime_caveat();

/// The route that shares with no copy.
struct SharingRoute {
  std::string_view name;
  decltype(&make_staged_device) open;
};
[[nodiscard]] SharingRoute sharing_route();

[[nodiscard]] Refusal why_no_window();
[[nodiscard]] HWND handle_of(Window& window);

struct Compiled {
  std::string code;  ///< Empty if the compiler refused.
  std::string messages;
};
[[nodiscard]] Compiled compile_hlsl(const std::string& text, const char* name, const char* profile);

}  // namespace interopbench::d3d11
