#include "watch/tracer/gl/stamps.hpp"

#include <map>
#include <mutex>

#include "watch/tracer/recorder.hpp"

namespace interopbench::tracer::gl {

/// The queries of one context. They go with it, so nothing here deletes them.
class Queries {
 public:
  explicit Queries(const Context& context)
      : gl_(context.gl),
        works_(context.has_extension("GL_ARB_timer_query") && context.has_extension("GL_KHR_debug")),
        has_query_buffer_(context.has_extension("GL_ARB_query_buffer_object")),
        has_display_lists_(context.has_extension("GL_ARB_compatibility")) {
    if (!works_) return;
    gl_->GenQueries(static_cast<GLsizei>(names_.size()), names_.data());
    // A name becomes an object when it is first used.
    gl_->QueryCounter(names_.front(), GL_TIMESTAMP);
    gl_->ObjectLabel(GL_QUERY, names_.front(), static_cast<GLsizei>(label.size()), label.data());
  }

  [[nodiscard]] bool works() const { return works_; }

  /// False for a context that came after ours and has its handle. The same names may be the program's there.
  [[nodiscard]] bool are_current() const {
    if (!works_) return true;
    // Asking for a label raises an error unless the object exists.
    if (gl_->IsQuery(names_.front()) == GL_FALSE) return false;
    std::array<char, 32> found{};
    gl_->GetObjectLabel(GL_QUERY, names_.front(), found.size(), nullptr, found.data());
    return found.data() == label;
  }

  /// A stamp would then go into the program's list.
  [[nodiscard]] bool is_compiling_a_list() const {
    constexpr GLenum list_index = 0x0B33;
    return has_display_lists_ && integer(list_index) != 0;
  }

  [[nodiscard]] GLint integer(GLenum name) const {
    GLint value = 0;
    gl_->GetIntegerv(name, &value);
    return value;
  }

  std::uint64_t stamp() {
    if (issued_ - collected_ == names_.size()) return 0;
    const std::size_t slot = issued_++ % names_.size();
    gl_->QueryCounter(names_.at(slot), GL_TIMESTAMP);
    return numbers_.at(slot) = number_stamps(1);
  }

  void note_flush() { flushed_ = issued_; }

  /// Unless fewer than that many are due.
  void collect(std::size_t least) {
    if (flushed_ - collected_ < least) return;
    clock_.read_if_due(Api::gl, [this] {
      GLint64 time = 0;
      gl_->GetInteger64v(GL_TIMESTAMP, &time);
      return static_cast<std::uint64_t>(time);
    });
    // With a buffer bound there, a query's result would be written into it.
    const GLint bound = has_query_buffer_ ? integer(GL_QUERY_BUFFER_BINDING) : 0;
    if (bound != 0) gl_->BindBuffer(GL_QUERY_BUFFER, 0);
    for (; collected_ < flushed_; ++collected_) {
      const std::size_t slot = collected_ % names_.size();
      GLuint64 value = 0;
      gl_->GetQueryObjectui64v(names_.at(slot), GL_QUERY_RESULT_AVAILABLE, &value);
      if (value == 0) break;
      gl_->GetQueryObjectui64v(names_.at(slot), GL_QUERY_RESULT, &value);
      record(Stamped{Api::gl, numbers_.at(slot), value});
    }
    if (bound != 0) gl_->BindBuffer(GL_QUERY_BUFFER, static_cast<GLuint>(bound));
  }

 private:
  static constexpr std::string_view label = "interopbench watch";

  const Functions* gl_;
  bool works_;
  bool has_query_buffer_;
  bool has_display_lists_;
  std::array<GLuint, 4096> names_{};
  std::array<std::uint64_t, 4096> numbers_{};
  std::size_t issued_ = 0;
  std::size_t flushed_ = 0;
  std::size_t collected_ = 0;
  ClockReader clock_;
};

namespace {

/// Null where the context can have none. Only the thread on which a context is current touches its queries.
Queries* queries_of(const Context& context) {
  constexpr std::size_t max_contexts = 64;
  static std::mutex mutex;
  static auto& all = *new std::map<std::uint64_t, Queries>;
  if (!context || !has_started_cuda) return nullptr;
  std::unique_lock lock(mutex);
  if (all.size() == max_contexts && !all.contains(context.handle)) return nullptr;
  Queries& queries = all.try_emplace(context.handle, context).first->second;
  lock.unlock();
  if (!queries.are_current()) queries = Queries(context);
  return queries.works() && !queries.is_compiling_a_list() ? &queries : nullptr;
}

}  // namespace

Bracket::Bracket(const Context& context) : queries_(queries_of(context)) {
  if (queries_ != nullptr) before_ = queries_->stamp();
}

GlStamps Bracket::close(bool has_flushed) {
  if (queries_ == nullptr) return {};
  if (has_flushed) {
    queries_->note_flush();
    queries_->collect(8);
  }
  return {before_, queries_->stamp()};
}

void collect_stamps(const Context& context) {
  if (Queries* queries = queries_of(context)) queries->collect(1);
}

std::uint32_t bound_pixel_buffer(bool for_readback) {
  const Queries* queries = queries_of(current_context(Search::now_and_then));
  if (queries == nullptr) return 0;
  return queries->integer(for_readback ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING);
}

}  // namespace interopbench::tracer::gl
