#include "src/capture/ptx.hpp"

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

bool is_identifier(std::string_view token) {
  return is_in_word(token.front()) && std::isdigit(static_cast<unsigned char>(token.front())) == 0;
}

// Kernels have the Itanium ABI's names on every system: a length before each part, and the parts of a nested
// name between N and E. Template arguments start with I.
std::pair<std::string_view, bool> last_name_and_is_template(std::string_view mangled) {
  if (!mangled.starts_with("_Z")) return {mangled, false};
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
  return {last, rest.starts_with('I')};
}

}  // namespace

std::string plain_name(std::string_view mangled) {
  return std::string(last_name_and_is_template(mangled).first);
}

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
  bool is_static = true;
  int parentheses = 0;
  for (std::string_view token = next_token(head); !token.empty(); token = next_token(head)) {
    parentheses += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (parentheses > 0) continue;
    if (token == ".extern") is_extern = true;
    if (token == ".visible" || token == ".weak") is_static = false;
    if (token == ".entry") kind = Kind::kernel;
    if (token == ".func") kind = is_extern ? Kind::system_function : Kind::function;
    if (token == ".global" || token == ".const") kind = Kind::variable;
    if (!kind || !is_identifier(token)) continue;
    // The compiler's own tables, such as those of sinf and of string literals, have reserved names and never
    // change.
    if (kind == Kind::variable && (token.starts_with("__") || token.starts_with('$'))) kind = Kind::table;
    // A function's prototype comes before its definition.
    symbols_.insert_or_assign(token, Symbol{*kind, body, is_static});
    return;
  }
}

bool PtxIndex::has_kernel(std::string_view name) const {
  const auto symbol = symbols_.find(name);
  return symbol != symbols_.end() && symbol->second.kind == Kind::kernel;
}

std::string_view PtxIndex::marker() const {
  constexpr std::string_view prefix = "interopbench_file_";
  const auto symbol = symbols_.lower_bound(prefix);
  return symbol != symbols_.end() && symbol->first.starts_with(prefix) ? symbol->first : "";
}

bool PtxIndex::has_shared_kernel(std::string_view name) const {
  // Each file that uses a template has its own instance. Any other kernel of a marked file is in that file
  // alone, so one from elsewhere is a static namesake.
  return has_kernel(name) && !symbols_.at(name).is_static &&
         (marker().empty() || last_name_and_is_template(name).second);
}

std::string_view PtxIndex::body_of(std::string_view name) const {
  const auto symbol = symbols_.find(name);
  if (symbol == symbols_.end()) return {};
  return symbol->second.kind == Kind::kernel || symbol->second.kind == Kind::function ? symbol->second.body
                                                                                      : "";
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
