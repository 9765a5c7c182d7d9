// The one device, which sits on Direct3D's first adapter, and its streams and events.

#include <chrono>
#include <cstring>
#include <optional>

#include "d3d11/interop/cuda_interop.hpp"
#include "d3d11/interop/errors.hpp"
#include "windows/stand_in/call.hpp"

using namespace interopbench::stand_in;
using Microsoft::WRL::ComPtr;

namespace {

constexpr std::size_t memory_bytes = std::size_t{2} << 30;

struct Stream {};
struct Event {
  bool timed = false;
  std::optional<std::chrono::steady_clock::time_point> recorded = {};
};

Table<cudaStream_t, Stream> streams;
Table<cudaEvent_t, Event> events;

void require_device(int device) { require(device == 0, "there is only device 0", cudaErrorInvalidDevice); }

void note_first_adapter(cudaDeviceProp& properties) {
  ComPtr<IDXGIFactory1> factory;
  ComPtr<IDXGIAdapter> adapter;
  DXGI_ADAPTER_DESC desc{};
  if (FAILED(CreateDXGIFactory1(IID_PPV_ARGS(factory.GetAddressOf()))) ||
      FAILED(factory->EnumAdapters(0, &adapter)) || FAILED(adapter->GetDesc(&desc))) {
    throw Failure{cudaErrorNoDevice};
  }
  std::memcpy(properties.luid, &desc.AdapterLuid, sizeof properties.luid);
  properties.luidDeviceNodeMask = 1;
}

}  // namespace

void interopbench::stand_in::require_stream(cudaStream_t stream) { streams.at(stream); }

STAND_IN cudaRuntimeGetVersion(int* version) {
  return call(__func__, [&] { *version = CUDART_VERSION; });
}

STAND_IN cudaDriverGetVersion(int* version) {
  return call(__func__, [&] { *version = CUDART_VERSION; });
}

STAND_IN cudaGetDeviceCount(int* count) {
  return call(__func__, [&] { *count = 1; });
}

STAND_IN cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call(__func__, [&] {
    require_device(device);
    *properties = {.name = "CUDA stand-in", .totalGlobalMem = memory_bytes};
    properties->uuid.bytes[0] = 1;
    properties->major = 7;
    properties->minor = 5;
    properties->l2CacheSize = 1 << 16;
    note_first_adapter(*properties);
  });
}

STAND_IN cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call(__func__, [&] {
    require_device(device);
    require(attribute == cudaDevAttrMpsEnabled, "the stand-in lacks this attribute");
    *value = 0;
  });
}

STAND_IN cudaSetDevice(int device) {
  return call(__func__, [&] { require_device(device); });
}

STAND_IN cudaGetDevice(int* device) {
  return call(__func__, [&] { *device = 0; });
}

STAND_IN cudaD3D11GetDevice(int* device, IDXGIAdapter* adapter) {
  return call(__func__, [&] {
    require(adapter != nullptr, "the adapter is null");
    if (controls().adapters_device < 0) throw Failure{cudaErrorUnknown};
    *device = controls().adapters_device;
  });
}

STAND_IN cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call(__func__, [&] { *free = *total = memory_bytes; });
}

STAND_IN cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return call(__func__, [&] { *stream = streams.add({}); });
}

STAND_IN cudaStreamQuery(cudaStream_t stream) {
  return call(__func__, [&] {
    require_stream(stream);
    ++controls().stream_queries;
  });
}

STAND_IN cudaStreamDestroy(cudaStream_t stream) {
  return destroy([&] { streams.remove(stream); });
}

STAND_IN cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call(__func__, [&] { *event = events.add({(flags & cudaEventDisableTiming) == 0}); });
}

STAND_IN cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call(__func__, [&] {
    require_stream(stream);
    events.at(event).recorded = std::chrono::steady_clock::now();
  });
}

STAND_IN cudaEventQuery(cudaEvent_t event) {
  return call(__func__, [&] { events.at(event); });
}

STAND_IN cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call(__func__, [&] {
    const Event& first = events.at(start);
    const Event& last = events.at(end);
    require(first.timed && last.timed && first.recorded && last.recorded, "an event holds no time",
            cudaErrorInvalidResourceHandle);
    *milliseconds = std::chrono::duration<float, std::milli>(*last.recorded - *first.recorded).count();
  });
}

STAND_IN cudaEventDestroy(cudaEvent_t event) {
  return destroy([&] { events.remove(event); });
}
