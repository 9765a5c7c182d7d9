#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <limits>
#include <string>

#include "route/os_handle.hpp"
#include "route/platform.hpp"

namespace interopbench {

OsHandle::~OsHandle() {
  if (value_ != none) ::close(descriptor());
}

std::uint64_t free_host_bytes() {
  // MemAvailable counts the page cache that can be dropped, which sysconf's free pages do not.
  std::ifstream table("/proc/meminfo");
  std::string key;
  for (std::uint64_t kilobytes = 0; table >> key >> kilobytes;) {
    if (key == "MemAvailable:") return kilobytes * 1024;
    table.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return static_cast<std::uint64_t>(sysconf(_SC_AVPHYS_PAGES)) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

bool is_host_address(std::uint64_t address) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return ::msync(reinterpret_cast<void*>(address / page * page), 1, MS_ASYNC) == 0;
}

const void* current_wgl_context() { return nullptr; }

// The runtime is linked statically here.
Refusal load_cuda_runtime() { return {}; }
bool cuda_runtime_is_stand_in() { return false; }

}  // namespace interopbench
