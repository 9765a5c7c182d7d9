// Enough of CUPTI for the tracer to start with no GPU. STAND_IN_CUPTI_HELD makes it play a busy one.

#include "stand_in_cupti.hpp"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace {

#define NAMED(function) {CUPTI_DRIVER_TRACE_CBID_##function, #function}

struct State {
  std::map<CUpti_CallbackId, const char*> names{
      NAMED(cuGraphicsGLRegisterImage),    NAMED(cuGraphicsGLRegisterBuffer),
      NAMED(cuGraphicsMapResources_ptsz),  NAMED(cuGraphicsUnmapResources),
      NAMED(cuGraphicsUnregisterResource), NAMED(cuLaunchKernel)};
  std::set<CUpti_CallbackId> enabled;
  CUpti_CallbackFunc callback = nullptr;
  CUpti_TimestampCallbackFunc clock = nullptr;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  std::uint32_t correlation = 0;
  std::mutex mutex;
  std::vector<CUpti_ActivityKernel9> kernels;
};
State& state = *new State;

}  // namespace

std::uint32_t stand_in_call(CUpti_CallbackId id, const void* parameters, int result) {
  CUpti_CallbackData data{CUPTI_API_ENTER, state.names.at(id), parameters, &result};
  data.correlationId = ++state.correlation;
  for (const CUpti_ApiCallbackSite site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
    data.callbackSite = site;
    if (state.enabled.contains(id)) state.callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  }
  return data.correlationId;
}

void stand_in_launch(std::int64_t nanoseconds) {
  if (state.clock == nullptr) return;
  CUpti_ActivityKernel9 kernel{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};
  kernel.correlationId = stand_in_call(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, nullptr);
  kernel.name = "a_secret_kernel";
  kernel.start = state.clock();
  kernel.end = kernel.start + nanoseconds;
  while (state.clock() < kernel.end) {
  }
  const std::scoped_lock lock(state.mutex);
  state.kernels.push_back(kernel);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*subscriber*/, CUpti_CallbackFunc callback,
                           void* /*user*/) {
  if (std::getenv("STAND_IN_CUPTI_HELD") != nullptr) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  state.callback = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, std::uint32_t id, const char** name) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API || !state.names.contains(id)) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = state.names.at(id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(std::uint32_t /*enable*/, CUpti_SubscriberHandle /*subscriber*/,
                                CUpti_CallbackDomain /*domain*/, CUpti_CallbackId id) {
  state.enabled.insert(id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  state.clock = clock;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  state.request = request;
  state.complete = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t /*flags*/) {
  const std::scoped_lock lock(state.mutex);
  for (const CUpti_ActivityKernel9& kernel : state.kernels) {
    std::uint8_t* buffer = nullptr;
    std::size_t bytes = 0;
    std::size_t most = 0;
    state.request(&buffer, &bytes, &most);
    std::memcpy(buffer, &kernel, sizeof kernel);
    state.complete(nullptr, 0, buffer, bytes, sizeof kernel);
  }
  state.kernels.clear();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t /*bytes*/, CUpti_Activity** record) {
  if (*record != nullptr) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(buffer);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** text) {
  *text = "an error of the stand-in";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind /*kind*/) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityDisable(CUpti_ActivityKind /*kind*/) { return CUPTI_SUCCESS; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
