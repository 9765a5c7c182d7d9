#include "src/capture/ptx_arguments.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>
#include <vector>

namespace interopbench {
namespace {

using Tokens = std::vector<std::string_view>;

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), token) != choices.end();
}

std::optional<std::size_t> number_in(std::string_view text) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// One instruction, such as `ld.param.v2.u64 {%rd1, %rd2}, [k_param_0+16];`.
struct Instruction {
  std::string_view opcode;
  bool is_64_bits = false;
  Tokens before;           ///< The names and numbers before the brackets, or all of them where it has none.
  Tokens addresses;        ///< The first name within each pair of brackets.
  std::size_t offset = 0;  ///< What is added to the first of those.
  Tokens after;
};

/// Takes it off `body`.
Instruction next_instruction(std::string_view& body) {
  Instruction instruction;
  bool in_brackets = false;
  std::string_view last;
  for (std::string_view token = next_token(body); !token.empty() && token != ";";
       last = std::exchange(token, next_token(body))) {
    if (token == ".loc") {
      body.remove_prefix(std::min(body.find('\n'), body.size()));  // It ends with its line.
    } else if (token == "[" || token == "]") {
      in_brackets = token == "[";
    } else if (in_brackets) {
      if (last == "[") instruction.addresses.push_back(token);
      if (last == "+" && instruction.addresses.size() == 1) instruction.offset = number_in(token).value_or(0);
    } else if (token.starts_with('.')) {
      instruction.is_64_bits = instruction.is_64_bits || token.ends_with("64");
    } else if (is_one_of(token, {"{", "}", "(", ")", ",", ":", "@", "!"}) || is_one_of(last, {"@", "!"})) {
      continue;
    } else if (instruction.opcode.empty()) {
      if (!token.starts_with('$')) instruction.opcode = token;  // Otherwise it is a label.
    } else if (last != ":") {
      (instruction.addresses.empty() ? instruction.before : instruction.after).push_back(token);
    }
  }
  return instruction;
}

/// What a register may hold: a word of a parameter, with anything added to it, or the place of that word.
struct Origin {
  std::size_t parameter;
  std::size_t offset;
  bool is_place;

  friend auto operator<=>(const Origin&, const Origin&) = default;
};

using UsesByFunction = std::map<std::string_view, std::set<WordUse>>;

/// Reads one function from top to bottom. nvcc gives a register its first value before any use of it.
class ArgumentFlow {
 public:
  static const std::set<WordUse>& of(const PtxIndex& index, std::string_view function,
                                     UsesByFunction& known) {
    // A function that calls itself finds its own entry, and goes no deeper.
    const auto [entry, is_new] = known.try_emplace(function);
    if (!is_new) return entry->second;
    ArgumentFlow flow(index, function, known);
    for (std::string_view body = index.body_of(function); !body.empty();) flow.follow(next_instruction(body));
    return entry->second = std::move(flow.uses_);
  }

 private:
  ArgumentFlow(const PtxIndex& index, std::string_view function, UsesByFunction& known)
      : index_(index), known_(known), parameter_prefix_(std::string(function) + "_param_") {}

  [[nodiscard]] std::set<Origin> origins(std::string_view name) const {
    if (name.starts_with(parameter_prefix_))
      return {{number_in(name.substr(parameter_prefix_.size())).value_or(0), 0, true}};
    const auto found = held_.find({name, 0});
    return found == held_.end() ? std::set<Origin>{} : found->second;
  }

  void note(const std::set<Origin>& words, WordUse::As as) {
    for (const Origin& word : words) {
      if (!word.is_place) uses_.insert({word.parameter, word.offset, as});
    }
  }

  void follow(const Instruction& instruction) {
    const std::string_view opcode = instruction.opcode;
    const WordUse::As as = is_one_of(opcode, {"tex", "tld4", "txq"})             ? WordUse::As::texture
                           : is_one_of(opcode, {"suld", "sust", "sured", "suq"}) ? WordUse::As::surface
                                                                                 : WordUse::As::address;
    for (const std::string_view address : instruction.addresses) note(origins(address), as);
    if (opcode == "call") follow_call(instruction.before);
    if (!instruction.is_64_bits) return;
    if (opcode == "ld" && !instruction.addresses.empty()) follow_load(instruction);
    if (opcode == "st" && !instruction.addresses.empty() && instruction.addresses[0].starts_with("param")) {
      for (std::size_t i = 0; i < instruction.after.size(); ++i)
        held_[{instruction.addresses[0], instruction.offset + 8 * i}] = origins(instruction.after[i]);
    }
    if (is_one_of(opcode, {"mov", "cvta", "selp", "add", "sub", "mad"}) && instruction.before.size() > 1)
      follow_arithmetic(opcode, instruction.before);
  }

  void follow_load(const Instruction& load) {
    for (const Origin& from : origins(load.addresses[0])) {
      for (std::size_t i = 0; from.is_place && i < load.before.size(); ++i)
        held_[{load.before[i], 0}].insert({from.parameter, from.offset + load.offset + 8 * i, false});
    }
  }

  void follow_arithmetic(std::string_view opcode, const Tokens& operands) {
    const std::optional<std::size_t> step = opcode == "add" ? number_in(operands.back())
                                            : is_one_of(opcode, {"mov", "cvta"})
                                                ? std::optional<std::size_t>(0)
                                                : std::nullopt;
    for (std::size_t i = 1; i < operands.size(); ++i) {
      for (Origin origin : origins(operands[i])) {
        if (origin.is_place && !step) continue;
        if (origin.is_place) origin.offset += *step;
        held_[{operands[0], 0}].insert(origin);
      }
    }
  }

  /// The operands are the results, the callee, and the variables that hold its arguments.
  void follow_call(const Tokens& operands) {
    const auto callee = std::find_if(operands.begin(), operands.end(),
                                     [this](std::string_view name) { return !index_.body_of(name).empty(); });
    if (callee == operands.end()) return;
    const Tokens arguments(callee + 1, operands.end());
    for (const WordUse& use : of(index_, *callee, known_)) {
      if (use.parameter < arguments.size()) note(held_[{arguments[use.parameter], use.offset}], use.as);
    }
    std::erase_if(held_, [](const auto& entry) { return entry.first.first.starts_with("param"); });
  }

  const PtxIndex& index_;
  UsesByFunction& known_;
  std::string parameter_prefix_;
  /// By register, or by the variable and offset of an argument to a call.
  std::map<std::pair<std::string_view, std::size_t>, std::set<Origin>> held_;
  std::set<WordUse> uses_;
};

}  // namespace

std::set<WordUse> uses_of_arguments(const PtxIndex& index, std::string_view kernel) {
  UsesByFunction known;
  return ArgumentFlow::of(index, kernel, known);
}

}  // namespace interopbench
