#pragma once

#include "gl/passes/handles.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::gl {

class TimestampQueries final : public harness::Timestamps {
 public:
  explicit TimestampQueries(std::uint32_t count) {
    while (queries_.size() < count)
      queries_.push_back(create_one<Query>(glCreateQueries, GLenum{GL_TIMESTAMP}));
  }

  [[nodiscard]] static bool work() {
    GLint bits = 0;
    glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    return bits > 0;
  }

  void write(std::uint32_t index) override { glQueryCounter(queries_.at(index).get(), GL_TIMESTAMP); }

  std::vector<std::uint64_t> read(std::uint32_t count) override {
    std::vector<std::uint64_t> nanoseconds(count);
    for (std::uint32_t i = 0; i < count; ++i)
      glGetQueryObjectui64v(queries_.at(i).get(), GL_QUERY_RESULT, &nanoseconds[i]);
    return nanoseconds;
  }

 private:
  std::vector<Query> queries_;
};

}  // namespace interopbench::gl
