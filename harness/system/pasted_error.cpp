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

std::optional<int> code_by_name(const Names& words) {
  for (const std::string_view word : words) {
    for (const ErrorNames& error : known_errors()) {
      if (word == lower_case(error.runtime) || word == lower_case(error.driver)) return error.code;
    }
  }
  return {};
}

std::optional<int> code_by_message(const std::string& lower) {
  std::pair<std::size_t, std::optional<int>> longest;
  const auto match = [&](std::string_view message, int code) {
    if (mentions(lower, message) && message.size() > longest.first) longest = {message.size(), code};
  };
  for (const ErrorNames& error : known_errors()) match(lower_case(error.message), error.code);
  // PyCUDA once had words of its own.
  for (const auto& [message, code] :
       {std::pair("invalid value", 1), {"invalid context", 201}, {"invalid handle", 400}})
    match(message, code);
  return longest.second;
}

/// Other numbers may be a line's or an argument.
std::optional<int> code_by_number(std::string_view text) {
  const Names leads{"error", "code", "err",  "status", "result", "returned",    "returns", "return",
                    "gives", "gave", "with", "cuda",   "failed", "cudaerror_t", "curesult"};
  const Names words = identifiers_in(text);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_last = i + 1 == words.size();
    const bool may_be_code = i == 0 ? is_last
                                    : contains(leads, lower_case(words[i - 1])) ||
                                          (is_last && kind_of_call(words[i - 1]) != CallKind::any);
    if (const std::optional<int> number = number_in(words[i]); number && may_be_code) return number;
  }
  return {};
}

/// Names and words come before numbers, which were below 100 before CUDA 10.1.
std::optional<int> code_in(std::string_view text) {
  const std::string lower = lower_case(text);
  if (const std::optional<int> named = code_by_name(identifiers_in(lower))) return named;
  const std::optional<int> number = code_by_number(text);
  const std::optional<int> worded = code_by_message(lower);
  return worded && number.value_or(0) < 100 ? worded : number;
}

}  // namespace

PastedError read_pasted_error(std::string_view text) {
  PastedError error{code_in(text), ""};
  // A traceback names the call that failed last.
  for (const std::string_view word : identifiers_in(text)) {
    if (kind_of_call(word) != CallKind::any && !word.starts_with("cudaError")) error.call = word;
  }
  return error;
}

}  // namespace interopbench::harness
