#include <cstring>
#include <utility>

#include "watch/tracer/cuda/cupti.hpp"
#include "watch/tracer/cuda/failures.hpp"
#include "watch/tracer/cuda/parameters.hpp"
#include "watch/tracer/gl/stamps.hpp"
#include "watch/tracer/recorder.hpp"
#include "watch/tracer/thread_calls.hpp"

namespace interopbench::tracer::cuda {
namespace {

std::array<Role, CUPTI_DRIVER_TRACE_CBID_SIZE> driver_roles{};

/// The driver's call that this thread is in.
struct DriverCall {
  std::uint32_t depth = 0;
  bool is_traced = false;
  std::int64_t begin = 0;
  gl::Bracket bracket;
};
thread_local DriverCall current;
thread_local bool is_in_runtime = false;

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

/// The flags of registering and of mapping have the same two lowest bits.
void record_promise(std::uint64_t handle, unsigned flags) {
  record(Promised{handle, static_cast<Promise>((flags & 3) % 3)});
}

void record_registration(Span call, GlStamps stamps, std::uint64_t handle, GLuint name, GLenum target) {
  const gl::Context context = gl::current_context(gl::Search::now);
  record(Shared{call, Sharing::gl_object, handle, name, context ? context.describe(name, target) : Shape{},
                stamps});
}

template <class Handle>
void list(const Handle* handles, unsigned count) {
  for (unsigned i = 0; i < count; ++i) record(Listed{key_of(handles[i])});
}

template <class Description>
Copied between_ends(Span call, const CUpti_CallbackData& data) {
  const Description& copy = *parameters<const Description*>(data);
  return {call, data.correlationId,
          copy.dstMemoryType == CU_MEMORYTYPE_ARRAY ? key_of(copy.dstArray) : copy.dstDevice,
          copy.srcMemoryType == CU_MEMORYTYPE_ARRAY ? key_of(copy.srcArray) : copy.srcDevice};
}

void record_sharing(Role role, Span call, GlStamps stamps, const CUpti_CallbackData& data) {
  switch (role) {
    case Role::register_image:
    case Role::register_buffer: {
      const auto& given = parameters<RegisterParameters>(data);
      const bool is_image = role == Role::register_image;
      record_registration(call, stamps, key_of(*given.resource), given.name,
                          is_image ? given.target_or_flags : GL_ARRAY_BUFFER);
      return record_promise(key_of(*given.resource), is_image ? given.image_flags : given.target_or_flags);
    }
    case Role::register_old:
      return record_registration(call, stamps, parameters<GLuint>(data), parameters<GLuint>(data),
                                 GL_ARRAY_BUFFER);
    case Role::register_egl:
      return record(Shared{call, Sharing::egl_image, key_of(*parameters<void**>(data))});
    case Role::unregister_old: return record(Unshared{call, parameters<GLuint>(data), stamps});
    case Role::destroy_import: return record(Unshared{call, key_of(parameters<const void*>(data))});
    case Role::unregister:
      gl::collect_stamps(gl::current_context(gl::Search::now_and_then));
      return record(Unshared{call, key_of(parameters<const void*>(data)), stamps});
    case Role::set_flags: {
      const auto& given = parameters<cuGraphicsResourceSetMapFlags_v2_params>(data);
      return record_promise(key_of(given.resource), given.flags);
    }
    case Role::get_array: {
      const auto& given = parameters<cuGraphicsSubResourceGetMappedArray_params>(data);
      return record(Exposed{key_of(given.resource), key_of(*given.pArray)});
    }
    case Role::get_pointer: {
      const auto& given = parameters<cuGraphicsResourceGetMappedPointer_v2_params>(data);
      if (given.pDevPtr != nullptr)
        record(Exposed{key_of(given.resource), *given.pDevPtr, given.pSize == nullptr ? 1 : *given.pSize});
      return;
    }
    case Role::import_memory: {
      const auto& given = parameters<cuImportExternalMemory_params>(data);
      return record(
          Shared{call, Sharing::memory, key_of(*given.extMem_out), 0, {.bytes = given.memHandleDesc->size}});
    }
    case Role::import_semaphore:
      return record(Shared{call, Sharing::semaphore, key_of(*parameters<void**>(data))});
    case Role::map_import_array: {
      const auto& given = parameters<cuExternalMemoryGetMappedMipmappedArray_params>(data);
      return record(
          Exposed{key_of(given.extMem), key_of(*given.mipmap), 0, shape_of(given.mipmapDesc->arrayDesc)});
    }
    case Role::map_import_buffer: {
      const auto& given = parameters<cuExternalMemoryGetMappedBuffer_params>(data);
      const std::uint64_t bytes = given.bufferDesc->size;
      return record(
          Exposed{key_of(given.extMem), *given.devPtr, bytes, {.object = Object::buffer, .bytes = bytes}});
    }
    case Role::unseen_sharing: return record(SharedUnseen{std::string_view(data.functionName)});
    default: return;
  }
}

bool is_map(Role role) { return role == Role::map || role == Role::map_old; }
bool is_registering(Role role) { return role >= Role::register_image && role <= Role::unregister_old; }
bool is_unmap(Role role) { return role == Role::unmap || role == Role::unmap_old; }

void record_hand_off(Role role, Span call, GlStamps stamps, const CUpti_CallbackData& data) {
  if (role == Role::map || role == Role::unmap) {
    const auto& given = parameters<cuGraphicsMapResources_params>(data);
    list(given.resources, given.count);
  } else if (role == Role::map_old || role == Role::unmap_old) {
    record(
        Listed{role == Role::map_old ? parameters<OldMapParameters>(data).buffer : parameters<GLuint>(data)});
  }
  if (is_map(role) || role == Role::wait_semaphores) {
    record(Acquired{call, is_map(role), gl::current_context(gl::Search::now_and_then).handle, stamps});
  } else {
    record(Released{call, is_unmap(role), stamps});
  }
}

/// The call has succeeded.
void record_call(Role role, Span call, GlStamps stamps, const CUpti_CallbackData& data) {
  switch (role) {
    case Role::launch: return record(Launched{call, data.correlationId});
    case Role::wait: return record(Waited{call});
    case Role::copy: return record(Copied{call, data.correlationId});
    case Role::copy_linear: {
      const auto& given = parameters<cuMemcpyAsync_params>(data);
      return record(Copied{call, data.correlationId, given.dst, given.src});
    }
    case Role::copy_2d: return record(between_ends<CUDA_MEMCPY2D>(call, data));
    case Role::copy_3d: return record(between_ends<CUDA_MEMCPY3D>(call, data));
    case Role::map:
    case Role::unmap:
    case Role::map_old:
    case Role::unmap_old:
    case Role::wait_semaphores:
    case Role::signal_semaphores: return record_hand_off(role, call, stamps, data);
    default: return record_sharing(role, call, stamps, data);
  }
}

void enter_driver(Role role, const CUpti_CallbackData& data) {
  if (current.depth++ > 0) return;
  if (role == Role::poll) note_poll(Api::none);
  current.is_traced = role != Role::poll && !is_in_traced_call && is_recording();
  if (!current.is_traced) return;
  is_in_traced_call = true;
  const bool is_import = role == Role::import_memory || role == Role::import_semaphore;
  if (is_import || role == Role::register_image || role == Role::register_buffer)
    record_devices(is_import, data);
  current.begin = begin_call();
  current.bracket = is_map(role) || is_unmap(role) || is_registering(role)
                        ? gl::Bracket(gl::current_context(gl::Search::now))
                        : gl::Bracket();
}

void leave_driver(Role role, int code, const CUpti_CallbackData& data) {
  if (current.depth == 0) return;
  --current.depth;
  if (current.depth > 0 || !current.is_traced) return;
  is_in_traced_call = false;
  const GlStamps stamps = current.bracket.close(is_map(role) && code == 0);
  const Span call = end_call(current.begin);
  if (code == 0) return record_call(role, call, stamps, data);
  const bool is_own_work =
      role == Role::launch || role == Role::wait || (role >= Role::copy && role <= Role::copy_3d);
  // A kernel's fault is the same in every later call, so once is enough.
  thread_local int last_code = 0;
  if (is_own_work && std::exchange(last_code, code) != code)
    record(Faulted{static_cast<std::uint32_t>(code)});
  if (!is_own_work) record_refusal(role, data);
  if (!is_in_runtime && !is_own_work) record_failure(data, code);
}

void CUPTIAPI on_call(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* details) {
  unnoticed([&] {
    const auto& data = *static_cast<const CUpti_CallbackData*>(details);
    const bool enters = data.callbackSite == CUPTI_API_ENTER;
    int code = 0;
    if (!enters) std::memcpy(&code, data.functionReturnValue, sizeof code);
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
      return enters ? enter_driver(driver_roles.at(id), data) : leave_driver(driver_roles.at(id), code, data);
    is_in_runtime = enters;
    if (code != 0 && is_recording()) record_failure(data, code);
  });
}

Role role_of(const Cupti& cupti, CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  const char* name = nullptr;
  return cupti.GetCallbackName(domain, id, &name) != CUPTI_SUCCESS || name == nullptr ? Role::none
                                                                                      : role_named(name);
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
