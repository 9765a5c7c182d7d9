#include "system/pasted_error.hpp"

#include <cctype>
#include <charconv>

#include "route/error_causes.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

Names identifiers_in(std::string_view text) {
  const auto is_part = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  Names words;
  for (auto begin = text.begin(); (begin = std::find_if(begin, text.end(), is_part)) != text.end();) {
    const auto end = std::find_if_not(begin, text.end(), is_part);
    words.emplace_back(begin, end);
    begin = end;
  }
  return words;
}

std::optional<int> number_in(std::string_view word) {
  const bool is_hex = word.starts_with("0x");
  int number = 0;
  const char* end = word.data() + word.size();
  const auto read = std::from_chars(word.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10);
  return read.ec == std::errc{} && read.ptr == end ? std::optional(number) : std::nullopt;
}

/// Names and words come before numbers, which may be a line's, and differed before CUDA 10.1.
std::optional<int> code_in(const std::string& lower) {
  const Names words = identifiers_in(lower);
  for (const std::string_view word : words) {
    for (const ErrorNames& error : known_errors()) {
      if (word == lower_case(error.runtime) || word == lower_case(error.driver)) return error.code;
    }
  }
  const ErrorNames* longest = nullptr;
  for (const ErrorNames& error : known_errors()) {
    if (mentions(lower, lower_case(error.message)) &&
        (longest == nullptr || error.message.size() > longest->message.size()))
      longest = &error;
  }
  if (longest != nullptr) return longest->code;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool may_be_code = i == 0 ? words.size() == 1
                                    : contains(Names{"error", "code", "err", "status", "result", "returned",
                                                     "with", "cuda", "failed", "cudaerror_t", "curesult"},
                                               words[i - 1]);
    if (const std::optional<int> number = number_in(words[i]); number && may_be_code) return number;
  }
  return {};
}

}  // namespace

PastedError read_pasted_error(std::string_view text) {
  PastedError error{code_in(lower_case(text)), ""};
  // A traceback names the call that failed last.
  for (const std::string_view word : identifiers_in(text)) {
    if (kind_of_call(word) != CallKind::any && !word.starts_with("cudaError")) error.call = word;
  }
  return error;
}

}  // namespace interopbench::harness
