#include "catalog/case.hpp"

#include <fmt/format.h>

namespace interopbench::harness {

std::string size_text(Extent size) {
  return size.depth == 1 ? fmt::format("{}x{}", size.width, size.height)
                         : fmt::format("{}x{}x{}", size.width, size.height, size.depth);
}

std::string formats_text(const Case& spec) {
  std::string text(name(spec.format));
  for (const Format format : spec.more_formats) text.append("+").append(name(format));
  return text;
}

}  // namespace interopbench::harness
