#include "watch/analysis/repetition.hpp"

#include <set>

namespace interopbench::harness::watch {
namespace {

/// How much tells two calls apart.
enum class Detail : std::uint8_t {
  without_kernels,  ///< For a program whose kernels depend on its data.
  kernels,
  surfaces,  ///< Also which surface is mapped, and not only its shape.
};

struct Token {
  std::uint64_t key;
  std::size_t call;
};
using Tokens = std::span<const Token>;

std::uint64_t mixed(std::uint64_t key, std::uint64_t value) { return (key ^ value) * 0x100000001B3; }

bool concerns_graphics(const Call& call) {
  return call.flushes() || call.is<tracer::Acquired, tracer::Released, tracer::Transferred>() ||
         !call.surfaces.empty();
}

std::optional<std::uint64_t> key_of(const Call& call, Detail detail) {
  const auto* wait = call.as<tracer::Waited>();
  const bool is_cudas_own = call.is<tracer::Launched, tracer::Copied>();
  if ((wait != nullptr && wait->is_incidental) || (is_cudas_own && detail == Detail::without_kernels))
    return {};
  std::uint64_t key =
      mixed(call.event.index() + 1, wait != nullptr ? static_cast<std::uint64_t>(wait->api) : 0);
  if (!call.work.empty())
    key = mixed(mixed(key, call.work.front().what.name),
                static_cast<std::uint64_t>(call.work.front().what.job));
  for (const auto& surface : call.surfaces) {
    const tracer::Shape& shape = surface->shape;
    key = mixed(mixed(mixed(key, shape.width), shape.bytes),
                detail == Detail::surfaces ? surface->identity : shape.bits);
  }
  return key;
}

/// The share of the tokens that differ from those a period later. It gives up past `limit`.
double irregularity(Tokens tokens, std::size_t period, double limit) {
  const auto pairs = static_cast<double>(tokens.size() - period);
  double differing = 0;
  for (std::size_t i = period; i < tokens.size() && differing <= limit * pairs; ++i)
    differing += tokens[i].key != tokens[i - period].key ? 1 : 0;
  return differing / pairs;
}

/// Zero where there is none. A call that comes only now and then, such as a log's, does not lengthen it.
std::size_t period_of(Tokens tokens) {
  constexpr double rare = 1.0 / 64;
  constexpr std::size_t max_tries = 1024;
  double least = 0.1;
  std::size_t best = 0;
  std::size_t tries = 0;
  const std::size_t middle = tokens.size() / 2;
  for (std::size_t period = 1; 3 * period <= tokens.size() && least > rare && tries < max_tries; ++period) {
    if (tokens[middle].key != tokens[middle + period].key &&
        tokens[middle].key != tokens[middle - period].key)
      continue;
    ++tries;
    // A multiple of the period is as regular as the period, give or take.
    if (const double found = irregularity(tokens, period, least); found < (best == 0 ? least : least / 2)) {
      least = found;
      best = period;
    }
  }
  return best;
}

class Cutter {
 public:
  Cutter(Calls calls, std::uint32_t thread) : calls_(calls), thread_(thread) {}

  /// A program can have phases, each with a sequence of its own.
  void cut(Range range, int depth) {
    const std::optional<Pattern> pattern = depth > 0 ? pattern_in(range) : std::nullopt;
    const std::vector<Range> repeats = pattern ? repeats_of(*pattern, range) : std::vector<Range>{};
    if (repeats.empty()) return;
    std::size_t done = range.first;
    for (const Range repeat : repeats) {
      const Range between{done, repeat.first};
      if (between.size() > 3 * repeat.size()) {
        cut(between, depth - 1);
      } else if (done != range.first && 2 * between.size() > repeat.size()) {
        frames.push_back(between);
      } else if (done != range.first) {
        frames.back().last = repeat.first;
      }
      frames.push_back(repeat);
      done = repeat.last;
    }
    if (range.last - done > 3 * repeats.back().size()) cut({done, range.last}, depth - 1);
  }

  std::vector<Range> frames;

 private:
  struct Pattern {
    Detail detail;
    std::vector<Token> tokens;
  };

  [[nodiscard]] std::vector<Token> tokens_in(Range range, Detail detail) const {
    std::vector<Token> tokens;
    for (std::size_t i = range.first; i < range.last; ++i) {
      if (const auto key = calls_[i].thread == thread_ ? key_of(calls_[i], detail) : std::nullopt)
        tokens.push_back({*key, i});
    }
    return tokens;
  }

  [[nodiscard]] std::optional<Pattern> pattern_of(Range range, Detail detail) const {
    const std::vector<Token> tokens = tokens_in(range, detail);
    const std::size_t period = period_of(tokens);
    const auto same = [](const Token& a, const Token& b) { return a.key == b.key; };
    const auto is_graphics = [this](const Token& token) { return concerns_graphics(calls_[token.call]); };
    for (std::size_t first = (tokens.size() - 3 * period) / 2;
         period > 0 && first + 3 * period <= tokens.size(); first += period) {
      const Tokens three = Tokens(tokens).subspan(first, 3 * period);
      if (!std::equal(three.begin(), three.end() - static_cast<std::ptrdiff_t>(period),
                      three.begin() + static_cast<std::ptrdiff_t>(period), same))
        continue;
      if (std::none_of(three.begin(), three.end(), is_graphics)) break;
      const Tokens one =
          three.subspan(start_of_frame(three.subspan(period - 1, period + 1)) + period, period);
      return Pattern{detail, {one.begin(), one.end()}};
    }
    return {};
  }

  /// A frame starts after the thread has waited for graphics, or else after its longest pause.
  [[nodiscard]] std::size_t start_of_frame(Tokens tokens) const {
    const auto pause_before = [&](std::size_t i) {
      const Call& last = calls_[tokens[i].call];
      const bool ends_frame = last.is<tracer::Waited>() ? last.as<tracer::Waited>()->api != Api::none
                                                        : last.is<tracer::Flushed, tracer::Submitted>();
      const bool is_followed = calls_[tokens[i + 1].call].is<tracer::Waited>();
      return std::pair(ends_frame && !is_followed, calls_[tokens[i + 1].call].time.begin - last.time.end);
    };
    std::size_t start = 0;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i)
      start = pause_before(i) > pause_before(start) ? i : start;
    return start;
  }

  /// Surfaces that take turns are a ring, in which each has a frame, if they are few and each is drawn.
  [[nodiscard]] Pattern with_rotation(const Pattern& pattern, Range range) const {
    constexpr std::size_t longest_ring = 8;
    const bool draws = std::any_of(pattern.tokens.begin(), pattern.tokens.end(), [this](const Token& token) {
      return calls_[token.call].flushes() && !calls_[token.call].is<tracer::Acquired>();
    });
    const std::optional<Pattern> whole = pattern_of(range, Detail::surfaces);
    return whole && (!draws || whole->tokens.size() > longest_ring * pattern.tokens.size()) ? *whole
                                                                                            : pattern;
  }

  [[nodiscard]] std::optional<Pattern> pattern_in(Range range) const {
    while (range.size() > 0 && !concerns_graphics(calls_[range.first])) ++range.first;
    for (const Detail detail : {Detail::kernels, Detail::without_kernels}) {
      for (const std::size_t parts : {1, 2, 4}) {
        for (std::size_t part = parts; part-- > 0;) {
          const Range window{range.first + range.size() * part / parts,
                             range.first + range.size() * (part + 1) / parts};
          if (const auto pattern = pattern_of(window, detail)) return with_rotation(*pattern, window);
        }
      }
    }
    return {};
  }

  /// Only those that follow or precede another, since one alone may be the end of a longer frame.
  [[nodiscard]] std::vector<Range> repeats_of(const Pattern& pattern, Range range) const {
    const std::vector<Token> tokens = tokens_in(range, pattern.detail);
    const std::size_t period = pattern.tokens.size();
    // The last kernels' names are lost at a sudden end.
    const auto same = [this](const Token& a, const Token& b) {
      return a.key == b.key ||
             (calls_[b.call].lacks_times && calls_[b.call].event.index() == calls_[a.call].event.index());
    };
    const auto matches = [&](std::size_t at) {
      return at + period <= tokens.size() &&
             std::equal(pattern.tokens.begin(), pattern.tokens.end(),
                        tokens.begin() + static_cast<std::ptrdiff_t>(at), same);
    };
    const auto call_at = [&](std::size_t at) { return at < tokens.size() ? tokens[at].call : range.last; };
    std::vector<Range> repeats;
    for (std::size_t at = 0; at < tokens.size();) {
      const bool follows = !repeats.empty() && repeats.back().last == tokens[at].call;
      const bool repeats_here = matches(at) && (follows || matches(at + period));
      if (repeats_here) repeats.push_back({call_at(at), call_at(at + period)});
      at += repeats_here ? period : 1;
    }
    return repeats;
  }

  Calls calls_;
  std::uint32_t thread_;
};

}  // namespace

std::vector<Range> repeats_in(Calls calls, std::uint32_t thread) {
  constexpr int most_phases_deep = 4;
  Cutter cutter(calls, thread);
  cutter.cut({0, calls.size()}, most_phases_deep);
  return std::move(cutter.frames);
}

}  // namespace interopbench::harness::watch
