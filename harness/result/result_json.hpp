#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "result/result.hpp"

namespace interopbench::harness {

/// Makes the text of a result, a case a line. It remembers each case's line until the case changes, so
/// saving often is cheap: give it the same result each time.
class ResultFormatter {
 public:
  [[nodiscard]] std::string format(const Result& result);

 private:
  struct Line {
    std::uint32_t revision = 0;
    std::string text;
  };
  std::vector<Line> lines_;
};

/// Throws UsageError unless the text is a result of this schema version, whatever its cases hold.
void check_is_result(std::string_view text);

/// Throws UsageError, which says what is wrong and where.
[[nodiscard]] Result parse_result(std::string_view text);

}  // namespace interopbench::harness
