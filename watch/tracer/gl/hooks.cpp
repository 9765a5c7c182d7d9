#include "watch/tracer/gl/hooks.hpp"

#include <optional>
#include <tuple>

#include "watch/tracer/gl/stamps.hpp"
#include "watch/tracer/recorder.hpp"
#include "watch/tracer/thread_calls.hpp"

namespace interopbench::tracer::gl {
namespace {

/// Smaller uploads are uniforms and the like, of which a frame can have thousands.
constexpr std::uint64_t least_upload_bytes = 16 << 10;

std::uint64_t pixel_bytes(GLenum format, GLenum type) {
  const auto is_any = [](GLenum value, std::initializer_list<GLenum> list) {
    return std::find(list.begin(), list.end(), value) != list.end();
  };
  std::uint64_t channels = 1;
  if (is_any(format, {GL_RG, GL_RG_INTEGER})) channels = 2;
  if (is_any(format, {GL_RGB, GL_BGR, GL_RGB_INTEGER, GL_BGR_INTEGER})) channels = 3;
  if (is_any(format, {GL_RGBA, GL_BGRA, GL_RGBA_INTEGER, GL_BGRA_INTEGER})) channels = 4;
  if (is_any(type, {GL_BYTE, GL_UNSIGNED_BYTE})) return channels;
  if (is_any(type, {GL_SHORT, GL_UNSIGNED_SHORT, GL_HALF_FLOAT})) return 2 * channels;
  return is_any(type, {GL_INT, GL_UNSIGNED_INT, GL_FLOAT}) ? 4 * channels : 4;
}

/// Empty for a call that only allocates, or uploads little.
std::optional<Transferred> transfer_of(const Hook& hook, const Words& words) {
  const auto [size, sides, format, data] = hook.layout;
  const auto number = [&words](int index) { return static_cast<std::uint32_t>(words.at(index)); };
  Transferred transfer{.is_readback = hook.role != Role::upload};
  const bool is_image = format >= 0;
  if (!is_image) {
    transfer.bytes = words.at(size);
  } else if (hook.role != Role::texture_readback) {
    transfer.width = number(size);
    transfer.height = number(size + 1) * (sides == 3 ? number(size + 2) : 1);
  } else if (size >= 0) {
    transfer.bytes = number(size);
  } else if (const Context context = current_context(Search::now_and_then)) {
    std::tie(transfer.width, transfer.height) = context.bound_texture_size(number(0), number(1));
  }
  if (transfer.width > 0)
    transfer.bytes = pixel_bytes(number(format), number(format + 1)) * transfer.width * transfer.height;
  if (!transfer.is_readback && transfer.bytes < least_upload_bytes) return {};
  if (is_image) transfer.pixel_buffer = bound_pixel_buffer(transfer.is_readback);
  return words.at(data) == 0 && transfer.pixel_buffer == 0 ? std::nullopt : std::optional(transfer);
}

bool flushes(Role role, const std::optional<Transferred>& transfer) {
  if (transfer) return transfer->is_readback && transfer->pixel_buffer == 0;
  return role == Role::present || role == Role::flush || role == Role::finish || role == Role::client_wait ||
         role == Role::flushing_query;
}

/// One call from the program, between its two timestamps.
class Observation {
 public:
  /// False where the call is of no interest.
  bool begin(const Hook& hook, const Words& words) {
    role_ = hook.role;
    if (role_ == Role::present) window_ = words[1];
    // A wait with no timeout is a query, of which the first may flush.
    if (role_ == Role::client_wait && words[2] == 0) {
      const bool is_first = !note_poll(Api::gl);
      if (!is_first || static_cast<GLbitfield>(words[1]) == 0) return false;
      role_ = Role::flushing_query;
    }
    if (hook.layout.data >= 0) {
      transfer_ = transfer_of(hook, words);
      if (!transfer_) return false;
    }
    begin_ = begin_call();
    if (role_ != Role::map_buffer) bracket_ = Bracket(current_context(Search::now_and_then));
    return true;
  }

  void end() {
    const GlStamps stamps = bracket_.close(flushes(role_, transfer_));
    const Span call = end_call(begin_);
    if (transfer_) {
      transfer_->call = call;
      transfer_->stamps = stamps;
      record(*transfer_);
    } else if (role_ == Role::present) {
      record(Presented{call, Api::gl, window_, stamps});
    } else if (role_ == Role::flush || role_ == Role::flushing_query || role_ == Role::semaphore_wait) {
      record(Flushed{call, role_ == Role::semaphore_wait, stamps});
    } else {
      record(Waited{call, Api::gl, role_ == Role::map_buffer, stamps});
    }
    if (role_ == Role::flushing_query) note_poll(Api::gl);
  }

 private:
  Role role_ = Role::flush;
  std::uint64_t window_ = 0;
  std::optional<Transferred> transfer_;
  std::int64_t begin_ = 0;
  Bracket bracket_;
};

}  // namespace

Word observe(const Hook& hook, void* function, const Words& words) {
  const auto call = [&] {
    return std::apply(reinterpret_cast<Word (*)(INTEROPBENCH_TRACER_PARAMETERS)>(function), words);
  };
  Observation observation;
  bool is_observed = false;
  unnoticed([&] { is_observed = !is_in_traced_call && is_recording() && observation.begin(hook, words); });
  if (!is_observed) return call();
  is_in_traced_call = true;
  const Word result = call();
  is_in_traced_call = false;
  unnoticed([&] { observation.end(); });
  return result;
}

}  // namespace interopbench::tracer::gl
