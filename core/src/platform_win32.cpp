#include <windows.h>

#include <cstdlib>
#include <filesystem>

#include "route/os_handle.hpp"
#include "route/platform.hpp"

namespace interopbench {

OsHandle::~OsHandle() {
  if (value_ != none) CloseHandle(nt_handle());
}

std::uint64_t free_host_bytes() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  return GlobalMemoryStatusEx(&status) != FALSE ? status.ullAvailPhys : 0;
}

bool is_host_address(std::uint64_t address) {
  MEMORY_BASIC_INFORMATION region{};
  return VirtualQuery(reinterpret_cast<const void*>(address), &region, sizeof region) != 0 &&
         region.State == MEM_COMMIT;
}

const void* current_wgl_context() {
  const auto symbol =
      reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"opengl32.dll"), "wglGetCurrentContext"));
  return symbol != nullptr ? reinterpret_cast<HGLRC(WINAPI*)()>(symbol)() : nullptr;
}

#ifdef INTEROPBENCH_CUDART_DLL

namespace {

/// Windows' own search comes first, which begins beside the program. The import library's stubs later find
/// the loaded module by its name.
HMODULE find_runtime() {
  if (HMODULE module = LoadLibraryA(INTEROPBENCH_CUDART_DLL)) return module;
  const wchar_t* toolkit = _wgetenv(L"CUDA_PATH");
  if (toolkit == nullptr) return nullptr;
  for (const char* folder : {"bin\\x64", "bin"}) {
    const std::filesystem::path path = std::filesystem::path(toolkit) / folder / INTEROPBENCH_CUDART_DLL;
    if (HMODULE module = LoadLibraryW(path.c_str())) return module;
  }
  return nullptr;
}

/// Never unloaded, since the stubs keep its addresses.
HMODULE runtime() {
  static HMODULE module = find_runtime();
  return module;
}

}  // namespace

Refusal load_cuda_runtime() {
  if (runtime() == nullptr) {
    return "the CUDA runtime, " INTEROPBENCH_CUDART_DLL
           ", is missing: install that version of the CUDA toolkit from "
           "https://developer.nvidia.com/cuda-toolkit-archive, or put the file beside the program";
  }
  // A stub whose function is missing would end the process. This is the newest one that is called.
  if (GetProcAddress(runtime(), "cudaLibraryLoadData") == nullptr) {
    return "the " INTEROPBENCH_CUDART_DLL
           " that Windows found is older than CUDA 12.8: put a newer one beside "
           "the program";
  }
  return {};
}

bool cuda_runtime_is_stand_in() {
  return runtime() != nullptr && GetProcAddress(runtime(), "interopbench_stand_in") != nullptr;
}

#else

// The runtime is linked statically, or the build has no CUDA.
Refusal load_cuda_runtime() { return {}; }
bool cuda_runtime_is_stand_in() { return false; }

#endif

}  // namespace interopbench
