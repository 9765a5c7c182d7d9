#include <atomic>
#include <cstring>

#include "watch/tracer/cuda/cupti.hpp"
#include "watch/tracer/gl/stamps.hpp"
#include "watch/tracer/recorder.hpp"

namespace interopbench::tracer::cuda {
namespace {

// clang-format off
enum class Role : std::uint8_t {
  none, launch, copy, only_failures,
  register_image, register_buffer, register_old, unregister, map, unmap, map_old, unmap_old,
  import_memory, import_semaphore, map_import_array, map_import_buffer, destroy_import, wait, signal,
};
// clang-format on

struct Rule {
  std::string_view prefix;
  Role role;
};

/// By name, since a function has a number for each of its versions. The first that matches counts.
constexpr auto rules = std::to_array<Rule>({
    {"cuGraphicsGLRegisterImage", Role::register_image},
    {"cuGraphicsGLRegisterBuffer", Role::register_buffer},
    {"cuGraphicsUnregisterResource", Role::unregister},
    {"cuGraphicsMapResources", Role::map},
    {"cuGraphicsUnmapResources", Role::unmap},
    {"cuGLRegisterBufferObject", Role::register_old},
    {"cuGLMapBufferObject", Role::map_old},
    {"cuGLUnmapBufferObject", Role::unmap_old},
    {"cuImportExternalMemory", Role::import_memory},
    {"cuImportExternalSemaphore", Role::import_semaphore},
    {"cuExternalMemoryGetMappedMipmappedArray", Role::map_import_array},
    {"cuExternalMemoryGetMappedBuffer", Role::map_import_buffer},
    {"cuDestroyExternal", Role::destroy_import},
    {"cuWaitExternalSemaphores", Role::wait},
    {"cuSignalExternalSemaphores", Role::signal},
    {"cuLaunch", Role::launch},
    {"cuGraphLaunch", Role::launch},
    {"cuMemset", Role::launch},
    {"cuMemcpy", Role::copy},
    {"cuGraphics", Role::only_failures},
    {"cuGL", Role::only_failures},
    {"cuSurfObjectCreate", Role::only_failures},
    {"cuTexObjectCreate", Role::only_failures},
    // The runtime refuses some calls before the driver sees them, and its names are those in the user's code.
    {"cudaGraphics", Role::only_failures},
    {"cudaGL", Role::only_failures},
    {"cudaImportExternal", Role::only_failures},
    {"cudaExternalMemory", Role::only_failures},
    {"cudaWaitExternal", Role::only_failures},
    {"cudaSignalExternal", Role::only_failures},
    {"cudaCreateSurfaceObject", Role::only_failures},
    {"cudaCreateTextureObject", Role::only_failures},
    {"cudaMemcpy2DToArray", Role::only_failures},
    {"cudaMemcpy2DFromArray", Role::only_failures},
    {"cudaMemcpyToArray", Role::only_failures},
    {"cudaMemcpyFromArray", Role::only_failures},
    {"cudaMemcpy3D", Role::only_failures},
});

std::array<Role, CUPTI_DRIVER_TRACE_CBID_SIZE> driver_roles{};
std::atomic<bool> awaits_launch = false;
std::atomic<bool> has_seen_graphics = false;
thread_local bool is_in_runtime = false;
thread_local Event call;  ///< The driver's call that this thread is in.

/// A call's parameters are a struct of them in order, which is the same in all its versions.
template <class Parameters>
const Parameters& parameters(const CUpti_CallbackData& data) {
  return *static_cast<const Parameters*>(data.functionParams);
}

// CUPTI's header for these includes GL/gl.h, which cannot stand beside the core profile's.
struct RegisterParameters {
  CUgraphicsResource* resource;
  GLuint name;
  GLenum target;  ///< Of an image.
};
struct OldMapParameters {
  void* address;
  void* bytes;
  GLuint buffer;
};

std::uint64_t key_of(const void* handle) { return reinterpret_cast<std::uint64_t>(handle); }

Shape shape_of(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  Shape shape{array.Depth == 0 ? Object::texture2d : Object::texture3d,
              Number::other,
              static_cast<std::uint8_t>(array.NumChannels),
              0,
              static_cast<std::uint32_t>(array.Width),
              static_cast<std::uint32_t>(array.Height),
              static_cast<std::uint32_t>(std::max<std::size_t>(array.Depth, 1))};
  if ((array.Flags & CUDA_ARRAY3D_LAYERED) != 0) shape.object = Object::array;
  if ((array.Flags & CUDA_ARRAY3D_CUBEMAP) != 0) shape.object = Object::cube;
  // CUDA is not told whether integers are normalised. The small ones usually are.
  const auto note = [&](std::initializer_list<CUarray_format> formats, Number number, std::uint8_t bits) {
    if (std::find(formats.begin(), formats.end(), array.Format) == formats.end()) return;
    shape.number = number;
    shape.bits = bits;
  };
  note({CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_SIGNED_INT8}, Number::normalized, 8);
  note({CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16}, Number::normalized, 16);
  note({CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32}, Number::integer, 32);
  note({CU_AD_FORMAT_HALF}, Number::floating, 16);
  note({CU_AD_FORMAT_FLOAT}, Number::floating, 32);
  return shape;
}

void record_failure(const CUpti_CallbackData& data, int code) {
  const std::string_view name = data.functionName;
  Event event{
      .kind = Kind::failed_call, .count = static_cast<std::uint32_t>(code), .begin = now(), .end = now()};
  event.set_text(name.substr(0, name.find('_')));
  if (name.find("GL") != std::string_view::npos || name.find("Graphics") != std::string_view::npos) {
    const gl::Context context = gl::current_context(gl::Search::now);
    if (context) context.record_renderer();
    event.api = Api::gl;
    event.context = context.handle;
  }
  record(event);
}

void note_registration(std::uint64_t key, GLuint name, GLenum target) {
  const gl::Context context = gl::current_context(gl::Search::now);
  call.kind = Kind::registered;
  call.key = key;
  call.stamp = name;
  if (context) call.shape = context.describe(name, target);
}

void note_hand_off(Kind kind, Api api, unsigned count, std::uint64_t key) {
  const gl::Context context = gl::current_context(gl::Search::now_and_then);
  call.kind = kind;
  call.api = api;
  call.count = count;
  call.key = key;
  call.context = context.handle;
  // GL's wait for a semaphore comes after this call, so a stamp here would be too early.
  if (api == Api::gl && kind == Kind::released) call.stamp = gl::stamp(context);
  if (api == Api::gl && kind == Kind::acquired) gl::collect_stamps(context);
  awaits_launch = true;
}

void note_import(Kind kind, const void* handle, Shape shape) {
  call.kind = kind;
  call.api = Api::vulkan;
  call.key = key_of(handle);
  call.shape = shape;
}

/// Fills in `call`, which has succeeded.
void note(Role role, const CUpti_CallbackData& data) {
  const Kind hand_off =
      role == Role::map || role == Role::map_old || role == Role::wait ? Kind::acquired : Kind::released;
  call.api = Api::gl;
  switch (role) {
    case Role::register_image:
    case Role::register_buffer: {
      const auto& given = parameters<RegisterParameters>(data);
      return note_registration(key_of(*given.resource), given.name,
                               role == Role::register_image ? given.target : GL_ARRAY_BUFFER);
    }
    case Role::register_old:
      return note_registration(parameters<GLuint>(data), parameters<GLuint>(data), GL_ARRAY_BUFFER);
    case Role::unregister:
      // A program that queues all its frames at once has no later map at which their stamps are ready.
      gl::collect_stamps(gl::current_context(gl::Search::now_and_then));
      [[fallthrough]];
    case Role::destroy_import: return note_import(Kind::unregistered, parameters<const void*>(data), {});
    case Role::map:
    case Role::unmap: {
      const auto& given = parameters<cuGraphicsMapResources_params>(data);
      return note_hand_off(hand_off, Api::gl, given.count, given.count == 0 ? 0 : key_of(given.resources[0]));
    }
    case Role::map_old: return note_hand_off(hand_off, Api::gl, 1, parameters<OldMapParameters>(data).buffer);
    case Role::unmap_old: return note_hand_off(hand_off, Api::gl, 1, parameters<GLuint>(data));
    case Role::wait:
    case Role::signal: {
      const auto& given = parameters<cuWaitExternalSemaphoresAsync_params>(data);
      return note_hand_off(hand_off, Api::vulkan, given.numExtSems,
                           given.numExtSems == 0 ? 0 : key_of(given.extSemArray[0]));
    }
    case Role::import_memory: {
      const auto& given = parameters<cuImportExternalMemory_params>(data);
      return note_import(Kind::registered, *given.extMem_out, {.bytes = given.memHandleDesc->size});
    }
    case Role::import_semaphore:
      return note_import(Kind::registered, *parameters<cuImportExternalSemaphore_params>(data).extSem_out,
                         {Object::semaphore});
    case Role::map_import_array: {
      const auto& given = parameters<cuExternalMemoryGetMappedMipmappedArray_params>(data);
      return note_import(Kind::described, given.extMem, shape_of(given.mipmapDesc->arrayDesc));
    }
    case Role::map_import_buffer: {
      const auto& given = parameters<cuExternalMemoryGetMappedBuffer_params>(data);
      return note_import(Kind::described, given.extMem,
                         {.object = Object::buffer, .bytes = given.bufferDesc->size});
    }
    default: return;
  }
}

void enter_driver(Role role, const CUpti_CallbackData& data) {
  if (role == Role::copy && !has_seen_graphics && gl::current_context(gl::Search::now_and_then)) {
    has_seen_graphics = true;
    record({.kind = Kind::graphics_seen, .api = Api::gl});
  }
  if (role == Role::launch || role == Role::copy) {
    if (awaits_launch && awaits_launch.exchange(false))
      record({.kind = Kind::launched, .correlation = data.correlationId, .begin = now(), .end = now()});
    return;
  }
  call = {.correlation = data.correlationId};
  if (role == Role::map || role == Role::map_old)
    call.stamp = gl::stamp_before_map(gl::current_context(gl::Search::now));
  call.begin = now();
}

void CUPTIAPI on_call(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* details) {
  unnoticed([&] {
    if (!is_recording()) return;
    const auto& data = *static_cast<const CUpti_CallbackData*>(details);
    const bool is_runtime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
    const Role role = is_runtime ? Role::only_failures : driver_roles.at(id);
    if (is_runtime) is_in_runtime = data.callbackSite == CUPTI_API_ENTER;
    if (data.callbackSite == CUPTI_API_ENTER) return is_runtime ? void() : enter_driver(role, data);
    if (role == Role::launch || role == Role::copy) return;
    int code = 0;
    std::memcpy(&code, data.functionReturnValue, sizeof code);
    if (code != 0 && !is_in_runtime) record_failure(data, code);
    if (code != 0 || role == Role::only_failures) return;
    call.end = now();
    note(role, data);
    record(call);
  });
}

Role role_of(const Cupti& cupti, CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  const char* name = nullptr;
  if (cupti.GetCallbackName(domain, id, &name) != CUPTI_SUCCESS || name == nullptr) return Role::none;
  const auto* rule = std::find_if(rules.begin(), rules.end(), [name](const Rule& row) {
    return std::string_view(name).starts_with(row.prefix);
  });
  return rule == rules.end() ? Role::none : rule->role;
}

}  // namespace

void trace_calls(const Cupti& cupti) {
  CUpti_SubscriberHandle subscriber = nullptr;
  require(cupti.Subscribe(&subscriber, on_call, nullptr));
  // Functions that CUDA no longer has are refused, which is no fault.
  for (CUpti_CallbackId id = 1; id < driver_roles.size(); ++id) {
    driver_roles.at(id) = role_of(cupti, CUPTI_CB_DOMAIN_DRIVER_API, id);
    if (driver_roles.at(id) != Role::none)
      cupti.EnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  for (CUpti_CallbackId id = 1; id < CUPTI_RUNTIME_TRACE_CBID_SIZE; ++id) {
    if (role_of(cupti, CUPTI_CB_DOMAIN_RUNTIME_API, id) != Role::none)
      cupti.EnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
  }
}

}  // namespace interopbench::tracer::cuda
