#include "watch/tracer/gl/stamps.hpp"

#include <map>
#include <mutex>

#include "watch/tracer/recorder.hpp"

namespace interopbench::tracer::gl {
namespace {

constexpr std::string_view label = "interopbench watch";
constexpr std::size_t max_contexts = 64;

/// The queries of one context. They go with it, so nothing here deletes them.
class Queries {
 public:
  /// False for a context that came after ours and has its handle. The same names may be the program's there.
  [[nodiscard]] bool belong_to(const Context& context) const {
    if (!works_) return true;
    // Asking for a label raises an error unless the object exists.
    if (context.gl->IsQuery(names_.front()) == GL_FALSE) return false;
    std::array<char, 32> found{};
    context.gl->GetObjectLabel(GL_QUERY, names_.front(), found.size(), nullptr, found.data());
    return found.data() == label;
  }

  explicit Queries(const Context& context)
      : works_(context.has_extension("GL_ARB_timer_query") && context.has_extension("GL_KHR_debug")),
        has_query_buffer_(context.has_extension("GL_ARB_query_buffer_object")) {
    if (!works_) return;
    context.gl->GenQueries(static_cast<GLsizei>(names_.size()), names_.data());
    context.gl->QueryCounter(names_.front(),
                             GL_TIMESTAMP);  // A name becomes an object when it is first used.
    context.gl->ObjectLabel(GL_QUERY, names_.front(), static_cast<GLsizei>(label.size()), label.data());
  }

  std::uint64_t stamp(const Functions& gl) {
    if (!works_ || issued_ - collected_ == names_.size()) return 0;
    const std::size_t slot = issued_++ % names_.size();
    gl.QueryCounter(names_.at(slot), GL_TIMESTAMP);
    return numbers_.at(slot) = number_stamps(1);
  }

  void collect(const Functions& gl) {
    if (!works_) return;
    clock_.read_if_due(Api::gl, [&gl] {
      GLint64 time = 0;
      gl.GetInteger64v(GL_TIMESTAMP, &time);
      return static_cast<std::uint64_t>(time);
    });
    // With a buffer bound there, a query's result would be written into it.
    GLint bound = 0;
    if (has_query_buffer_) gl.GetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
    if (bound != 0) gl.BindBuffer(GL_QUERY_BUFFER, 0);
    // The newest was issued a moment ago.
    for (; collected_ + 1 < issued_; ++collected_) {
      const std::size_t slot = collected_ % names_.size();
      GLuint64 value = 0;
      gl.GetQueryObjectui64v(names_.at(slot), GL_QUERY_RESULT_AVAILABLE, &value);
      if (value == 0) break;
      gl.GetQueryObjectui64v(names_.at(slot), GL_QUERY_RESULT, &value);
      record({.kind = Kind::stamp,
              .api = Api::gl,
              .begin = static_cast<std::int64_t>(value),
              .key = numbers_.at(slot)});
    }
    if (bound != 0) gl.BindBuffer(GL_QUERY_BUFFER, static_cast<GLuint>(bound));
  }

 private:
  bool works_;
  bool has_query_buffer_;
  std::array<GLuint, 2048> names_{};
  std::array<std::uint64_t, 2048> numbers_{};
  std::size_t issued_ = 0;
  std::size_t collected_ = 0;
  ClockReader clock_;
};

/// Null where the context has none. Only the thread on which a context is current touches its queries.
Queries* queries_of(const Context& context, bool make) {
  static std::mutex mutex;
  static auto& all = *new std::map<std::uint64_t, Queries>;
  if (!context) return nullptr;
  std::unique_lock lock(mutex);
  const auto found = all.find(context.handle);
  Queries* queries = found == all.end() ? nullptr : &found->second;
  if (queries == nullptr && make && all.size() < max_contexts)
    return &all.try_emplace(context.handle, context).first->second;
  lock.unlock();
  if (queries == nullptr || queries->belong_to(context)) return queries;
  return make ? &(*queries = Queries(context)) : nullptr;
}

}  // namespace

std::uint64_t stamp_before_map(const Context& context) {
  Queries* queries = queries_of(context, true);
  return queries == nullptr ? 0 : queries->stamp(*context.gl);
}

std::uint64_t stamp(const Context& context) {
  Queries* queries = queries_of(context, false);
  return queries == nullptr ? 0 : queries->stamp(*context.gl);
}

void collect_stamps(const Context& context) {
  if (Queries* queries = queries_of(context, false)) queries->collect(*context.gl);
}

}  // namespace interopbench::tracer::gl
