// A kernel is the CPU twin of the same name. The fatbin is not read, except to see that it is one.

#include <cstring>
#include <vector>

#include "invert.hpp"
#include "kernels/all.hpp"
#include "kernels/convert.hpp"
#include "kernels/copy.hpp"
#include "windows/stand_in/call.hpp"

using namespace interopbench;
using namespace interopbench::stand_in;

namespace {

struct Library {
  std::vector<cudaKernel_t> kernels;
};

Table<cudaLibrary_t, Library> libraries;
Table<const void*, Twin> kernels;

/// Those of core, the example and the harness.
std::vector<Twin> all_twins() {
  std::vector twins{twin<Invert>()};
  twins.insert(twins.end(), copy_twins.begin(), copy_twins.end());
  twins.insert(twins.end(), convert_twins.begin(), convert_twins.end());
  twins.insert(twins.end(), harness::workload_twins().begin(), harness::workload_twins().end());
  return twins;
}

}  // namespace

STAND_IN cudaLibraryLoadData(cudaLibrary_t* library, const void* code, cudaJitOption* /*jit_options*/,
                             void** /*jit_values*/, unsigned /*jit_count*/, cudaLibraryOption* /*options*/,
                             void** /*values*/, unsigned /*count*/) {
  return call(__func__, [&] {
    constexpr std::uint32_t fatbin_magic = 0xBA55ED50;
    require(std::memcmp(code, &fatbin_magic, sizeof fatbin_magic) == 0, "the code is not a fatbin");
    *library = libraries.add({});
  });
}

STAND_IN cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return call(__func__, [&] {
    Library& owner = libraries.at(library);
    for (const Twin& twin : all_twins()) {
      if (twin.name != name) continue;
      *kernel = owner.kernels.emplace_back(static_cast<cudaKernel_t>(const_cast<void*>(kernels.add(twin))));
      return;
    }
    require(false, "the stand-in has no twin of that name", cudaErrorSymbolNotFound);
  });
}

STAND_IN cudaLibraryUnload(cudaLibrary_t library) {
  return destroy([&] {
    for (cudaKernel_t kernel : libraries.at(library).kernels) kernels.remove(kernel);
    libraries.remove(library);
  });
}

STAND_IN cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                          std::size_t /*shared_bytes*/, cudaStream_t stream) {
  return call(__func__, [&] {
    require_stream(stream);
    const Extent threads{grid.x * block.x, grid.y * block.y, grid.z * block.z};
    require(threads.texels() > 0 && grid.y <= 65535 && grid.z <= 65535 && block.x * block.y * block.z <= 1024,
            "the grid is empty or too large", cudaErrorInvalidConfiguration);
    kernels.at(kernel).run(arguments[0], threads);
  });
}
