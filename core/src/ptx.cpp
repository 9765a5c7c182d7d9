#include "src/ptx.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>
#include <vector>

namespace interopbench {
namespace {

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%';
}

/// Takes the next name, directive, number or sign off `text`, past comments and strings. Empty at the end.
std::string_view next_token(std::string_view& text) {
  const auto skip_past = [&](std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
  };
  while (!text.empty()) {
    if (text.starts_with("//")) {
      skip_past("\n", 2);
    } else if (text.starts_with("/*")) {
      skip_past("*/", 2);
    } else if (text.front() == '"') {
      skip_past("\"", 1);
    } else if (std::isspace(static_cast<unsigned char>(text.front())) != 0) {
      text.remove_prefix(1);
    } else {
      const bool is_word = is_in_word(text.front()) || text.front() == '.';
      const auto end =
          is_word ? std::find_if_not(text.begin() + 1, text.end(), is_in_word) : text.begin() + 1;
      const std::string_view token(text.begin(), end);
      text.remove_prefix(token.size());
      return token;
    }
  }
  return {};
}

bool is_identifier(std::string_view token) {
  return is_in_word(token.front()) && std::isdigit(static_cast<unsigned char>(token.front())) == 0;
}

}  // namespace

// Kernels have the Itanium ABI's names on every system: a length before each part, and the parts of a nested
// name between N and E. Template arguments start with I.
std::string plain_name(std::string_view mangled) {
  if (!mangled.starts_with("_Z")) return std::string(mangled);
  std::string_view rest = mangled.substr(2);
  const bool nested = rest.starts_with('N');
  if (nested) rest.remove_prefix(1);
  std::string_view last = mangled;
  do {
    if (rest.starts_with('L')) rest.remove_prefix(1);
    std::size_t length = 0;
    const auto digits = static_cast<std::size_t>(
        std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr - rest.data());
    if (length == 0 || length > rest.size() - digits) break;
    last = rest.substr(digits, length);
    rest.remove_prefix(digits + length);
  } while (nested);
  return std::string(last);
}

PtxIndex::PtxIndex(std::string_view ptx) {
  std::size_t head = 0;
  std::size_t body = 0;
  int depth = 0;
  std::string_view rest = ptx;
  for (std::string_view token = next_token(rest); !token.empty(); token = next_token(rest)) {
    const std::size_t at = ptx.size() - rest.size() - token.size();
    if (depth == 0) body = at;
    depth = std::max(depth + static_cast<int>(token == "{") - static_cast<int>(token == "}"), 0);
    if (depth > 0 || (token != "}" && token != ";")) continue;
    add(ptx.substr(head, body - head), ptx.substr(body, at - body));
    head = at + 1;
  }
}

void PtxIndex::add(std::string_view head, std::string_view body) {
  std::optional<Kind> kind;
  bool is_extern = false;
  int parentheses = 0;
  for (std::string_view token = next_token(head); !token.empty(); token = next_token(head)) {
    parentheses += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (parentheses > 0) continue;
    if (token == ".extern") is_extern = true;
    if (token == ".entry") kind = Kind::kernel;
    if (token == ".func") kind = is_extern ? Kind::system_function : Kind::function;
    if (token == ".global" || token == ".const") kind = Kind::variable;
    if (!kind || !is_identifier(token)) continue;
    // The compiler's own tables, such as those of sinf and of string literals, have reserved names and never
    // change.
    if (kind == Kind::variable && (token.starts_with("__") || token.starts_with('$'))) kind = Kind::table;
    // A function's prototype comes before its definition.
    symbols_.insert_or_assign(token, Symbol{*kind, body});
    return;
  }
}

bool PtxIndex::has_kernel(std::string_view name) const {
  const auto symbol = symbols_.find(name);
  return symbol != symbols_.end() && symbol->second.kind == Kind::kernel;
}

bool PtxIndex::has_same_code(std::string_view kernel, const PtxIndex& other) const {
  // These are numbered by the function's place in its file.
  const auto is_local = [](std::string_view token) {
    return token.starts_with('$') || token.starts_with("__local_depot") || token.starts_with("prototype_");
  };
  std::string_view own = symbols_.at(kernel).body;
  std::string_view others = other.symbols_.at(kernel).body;
  while (!own.empty() || !others.empty()) {
    const std::string_view a = next_token(own);
    const std::string_view b = next_token(others);
    if (a != b && !(is_local(a) && is_local(b))) return false;
  }
  return true;
}

Refusal PtxIndex::why_tied_to_cuda(std::string_view kernel) const {
  std::set<std::string_view> seen{kernel};
  for (std::vector bodies{symbols_.at(kernel).body}; !bodies.empty();) {
    std::string_view body = bodies.back();
    bodies.pop_back();
    for (std::string_view token = next_token(body); !token.empty(); token = next_token(body)) {
      const auto symbol = symbols_.find(token);
      if (symbol == symbols_.end() || !seen.insert(token).second) continue;
      if (symbol->second.kind == Kind::variable) {
        return "it uses the global variable " + plain_name(token) +
               ", of which the queue would have a copy that CUDA never writes: pass it as an argument, or "
               "keep it in KernelMemory";
      }
      if (symbol->second.kind == Kind::system_function) {
        return "it calls " + plain_name(token) +
               ", which only CUDA's runtime serves: remove printf, assert, malloc and launches from the "
               "kernel";
      }
      bodies.push_back(symbol->second.body);
    }
  }
  return {};
}

}  // namespace interopbench
