// The driver loads the library that CUDA_INJECTION64_PATH names, and calls this as CUDA starts.

#include <cstdlib>
#include <string>
#include <vector>

#include "watch/tracer/cuda/cupti.hpp"
#include "watch/tracer/recorder.hpp"
#include "watch/tracer/symbols.hpp"

namespace interopbench::tracer::cuda {
namespace {

std::string library_name(int major = CUDA_VERSION / 1000) { return "libcupti.so." + std::to_string(major); }

void* load_library() {
  // A process can have one, and PyTorch has loaded its own by now. We read only records that CUDA 12 has.
  for (int major = 12; major <= std::max(CUDA_VERSION / 1000, 13); ++major) {
    if (void* loaded = ::dlopen(library_name(major).c_str(), RTLD_NOW | RTLD_NOLOAD)) return loaded;
  }
  std::vector<std::string> folders{"", INTEROPBENCH_CUPTI_FOLDER "/"};
  const char* home = std::getenv("CUDA_HOME");
  for (const char* folder : {"/lib64/", "/extras/CUPTI/lib64/"})
    folders.push_back((home == nullptr ? "/usr/local/cuda" : home) + std::string(folder));
  const char* named = std::getenv("INTEROPBENCH_CUPTI");
  void* library = named == nullptr ? nullptr : ::dlopen(named, RTLD_NOW | RTLD_LOCAL);
  for (const std::string& folder : folders) {
    if (library == nullptr) library = ::dlopen((folder + library_name()).c_str(), RTLD_NOW | RTLD_LOCAL);
  }
  return library;
}

bool load(Cupti& cupti) {
  void* library = load_library();
  ::dlerror();  // The program must not find our error.
  bool has_all = library != nullptr;
#define INTEROPBENCH_TRACER_LOAD(name)                                                                       \
  has_all = has_all &&                                                                                       \
            (cupti.name = reinterpret_cast<decltype(cupti.name)>(system_dlsym()(library, "cupti" #name))) != \
                nullptr;
  INTEROPBENCH_TRACER_CUPTI(INTEROPBENCH_TRACER_LOAD)
#undef INTEROPBENCH_TRACER_LOAD
  return has_all;
}

void start() {
  using Obstacle = NotStarted::Obstacle;
  static Cupti cupti;
  if (!is_recording() || cupti.Subscribe != nullptr) return;
  if (!load(cupti)) return record(NotStarted{Obstacle::no_cupti, {library_name()}});
  try {
    trace_calls(cupti);
    trace_work(cupti);
    has_started_cuda = true;
    record(Started{});
    if (system_dlsym()(RTLD_DEFAULT, "Py_IsInitialized") != nullptr) record(RunsPython{});
    ::dlerror();
  } catch (const CuptiError& error) {
    const char* words = "";
    cupti.GetResultString(error.result, &words);
    const bool is_held = error.result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    record(NotStarted{is_held ? Obstacle::other_profiler : Obstacle::cupti_failed, {words}});
  }
}

}  // namespace

INTEROPBENCH_EXPORT int InitializeInjection() {
  unnoticed(start);
  return 1;
}

}  // namespace interopbench::tracer::cuda
