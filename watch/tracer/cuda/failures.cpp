#include "watch/tracer/cuda/failures.hpp"

#include <bit>
#include <tuple>
#include <utility>

#include "watch/tracer/cuda/parameters.hpp"
#include "watch/tracer/gl/context.hpp"
#include "watch/tracer/recorder.hpp"
#include "watch/tracer/symbols.hpp"

namespace interopbench::tracer::cuda {
namespace {

DeviceId current_device_id() {
  const auto get_device =
      reinterpret_cast<decltype(&cuCtxGetDevice)>(find_in_loaded("libcuda.so.1", "cuCtxGetDevice"));
  const auto get_uuid =
      reinterpret_cast<decltype(&cuDeviceGetUuid)>(find_in_loaded("libcuda.so.1", "cuDeviceGetUuid"));
  CUdevice device = 0;
  CUuuid uuid{};
  if (get_device != nullptr && get_uuid != nullptr && get_device(&device) == CUDA_SUCCESS)
    get_uuid(&uuid, device);
  return std::bit_cast<DeviceId>(uuid);
}

}  // namespace

void record_devices(bool is_import, const CUpti_CallbackData& data) {
  thread_local std::tuple<bool, std::uint64_t, CUcontext> last;
  const gl::Context context = is_import ? gl::Context{} : gl::current_context(gl::Search::now);
  if (const std::tuple pair(is_import, context.handle, data.context); std::exchange(last, pair) == pair)
    return;
  if (const DeviceId cuda = current_device_id(); cuda != DeviceId{})
    record(OnDevices{context ? context.device_id() : DeviceId{}, cuda, context.handle, is_import});
}

void record_refusal(Role role, const CUpti_CallbackData& data) {
  const gl::Context context = gl::current_context(gl::Search::now);
  Refused refused{0, context.handle};
  if (context && (role == Role::register_image || role == Role::register_buffer)) {
    const auto& given = parameters<RegisterParameters>(data);
    refused.flaw =
        context.flaw_of(given.name, role == Role::register_image ? given.target_or_flags : GL_ARRAY_BUFFER);
  } else if (role == Role::map || role == Role::unmap) {
    // Of several, any may be at fault.
    const auto& given = parameters<cuGraphicsMapResources_params>(data);
    if (given.count == 1 && given.resources != nullptr) refused.handle = key_of(*given.resources);
  } else if (role == Role::get_array) {
    refused.handle = key_of(parameters<cuGraphicsSubResourceGetMappedArray_params>(data).resource);
  } else if (role == Role::get_pointer) {
    refused.handle = key_of(parameters<cuGraphicsResourceGetMappedPointer_v2_params>(data).resource);
  } else if (role == Role::unregister) {
    refused.handle = key_of(parameters<const void*>(data));
  }
  record(refused);
}

void record_failure(const CUpti_CallbackData& data, int code) {
  const std::string_view name = data.functionName;
  CallFailed failure{name.substr(0, name.find('_')), static_cast<std::uint32_t>(code)};
  failure.needs_gl =
      name.find("GL") != std::string_view::npos || name.find("Graphics") != std::string_view::npos;
  if (const gl::Context context = failure.needs_gl ? gl::current_context(gl::Search::now) : gl::Context{}) {
    failure.has_gl_context = true;
    failure.is_on_nvidia = context.text(GL_VENDOR).starts_with("NVIDIA");
    failure.renderer = context.text(GL_RENDERER);
  }
  record(failure);
}

}  // namespace interopbench::tracer::cuda
