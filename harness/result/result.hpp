#pragma once

#include <array>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "cases/axes.hpp"
#include "cases/roles.hpp"
#include "measure/outcome.hpp"
#include "measure/statistics.hpp"
#include "result/settings.hpp"
#include "result/version.hpp"
#include "system/environment.hpp"

namespace interopbench::harness {

inline constexpr std::size_t kept_samples = 25;
/// What a file holds where there is no interval. It has no winner under any reader's rule.
inline constexpr std::array<double, 2> unbounded_interval{0, 1e9};

/// Microseconds, to four digits.
struct Metric {
  double p50 = 0;
  double p95 = 0;
  double p99 = 0;
  double min = 0;
  double max = 0;
  std::array<double, 2> ci95{};
  std::vector<std::vector<double>> rounds;  ///< At most kept_samples of each.
  std::vector<std::uint32_t> counts;        ///< How many each round took.
  std::vector<double> pooled;               ///< Every sample; not saved, so empty after loading.

  [[nodiscard]] double count() const { return std::accumulate(counts.begin(), counts.end(), 0.0); }
  /// Fewer rounds say little of the spread between them.
  [[nodiscard]] bool has_interval() const { return count() >= samples_for_interval || rounds.size() >= 3; }
  [[nodiscard]] bool overlaps(const Metric& other) const {
    return ci95[0] <= other.ci95[1] && other.ci95[0] <= ci95[1];
  }
};

struct CaseResult {
  Case spec;
  std::uint32_t rounds = 0;  ///< Finished ones that nothing disturbed, and one that failed.
  /// The rounds taken together. Its `samples` stay empty: they are in `metrics`. It is `disturbed` only while
  /// the metrics are from disturbed rounds, for lack of others.
  Round outcome = {};
  std::map<std::string, Metric, std::less<>> metrics = {};
  std::uint32_t disturbed_rounds = 0;
  /// Of the good rounds before a fault, for when the case is tried again.
  std::map<std::string, Metric, std::less<>> kept_metrics = {};
  std::uint32_t revision = 0;  ///< It changes whenever the rest does.

  [[nodiscard]] bool ok() const { return outcome.status == Status::ok; }
  [[nodiscard]] bool was_tried() const { return rounds + disturbed_rounds > 0; }
  [[nodiscard]] bool is_disturbed() const { return !outcome.disturbed.empty(); }
  /// Null where it was not measured.
  [[nodiscard]] const Metric* metric(std::string_view name) const;
  /// Zero where it was not measured.
  [[nodiscard]] double median_us(MetricName name) const {
    const Metric* found = metric(name.text);
    return found == nullptr ? 0 : found->p50;
  }
  /// The metric that it is ranked on; null where it was not measured.
  [[nodiscard]] const Metric* time() const { return metric(ranked_by(spec)); }
  /// Its whole frame; null likewise.
  [[nodiscard]] const Metric* frame() const { return metric(frame_metric(spec)); }
  /// The frame less both sides alone, and less a replay's own idle time. It is negative where they overlap.
  [[nodiscard]] std::optional<double> overhead_us() const;
  /// How much longer that side's turn is than its load alone. Zero where it does not stall.
  [[nodiscard]] double stall_us(Side side) const;
  [[nodiscard]] std::uint32_t rounds_left(const Settings& settings) const {
    return ok() && rounds < settings.rounds ? settings.rounds - rounds : 0;
  }
};

struct Invocation {
  std::vector<std::string> command;
  std::string started;
};

struct AdvisedChange {
  std::string way;  ///< Its case's id.
  std::vector<std::string> codes;
  std::string effort;
  std::string how;
  double saves_us = 0;
  double latency_added_us = 0;
  std::string drawback;
  std::string python;  ///< The change as code, for a Python program's frame.
};

/// The advice for one frame, in the words that the terminal and the report both print.
struct AdviceRecord {
  std::string today;
  double frame_us = 0;
  double lost_us = 0;
  std::vector<std::string> summary;  ///< What sharing costs, why, and the cheapest change that pays.
  std::string withheld;              ///< Why it can neither name a change that pays, nor say that none does.
  std::vector<AdvisedChange> changes;
  std::string recommended;  ///< The id of that cheapest change, if there is one.
  double watched_frame_us = 0;
  std::vector<std::string> on_each_api = {};  ///< The ids of a replay's unchanged frame, today's first.
};

struct Result {
  Tool tool;
  std::vector<std::string> command;
  std::string started;
  bool complete = false;
  Settings settings;
  Environment environment;
  std::vector<CaseResult> cases;  ///< All that are planned, even with no round yet.
  std::vector<FormatProbe> formats;
  std::vector<Load> loads = {};  ///< Each is sized once, so that every route gets the same work.
  std::string today = {};        ///< From `advise`: the id of the case that the others are compared with.
  std::vector<Invocation> resumed_from = {};  ///< The runs to whose cases `command` added its own.
  std::vector<AdviceRecord> advice = {};      ///< It follows from the cases, so it is written but never read.

  /// That of its replays. Null where it has none.
  [[nodiscard]] std::shared_ptr<const UserFrame> frame() const;
};

/// A result with no cases yet, of this build and this moment.
[[nodiscard]] Result begin_result(std::vector<std::string> command, const Settings& settings,
                                  const SystemInfo& system);

/// A round that is not `ok` decides the case, which then has no metrics. Disturbed rounds count only until
/// there is a quiet one.
void add_round(CaseResult& result, const Round& round);

/// Lets a case that ended in a fault go on from its good rounds, with a note of the fault. Wrong data is
/// final.
void reopen(CaseResult& result);

/// The most rounds that any of them has.
[[nodiscard]] std::uint32_t rounds_of(const std::map<std::string, Metric, std::less<>>& metrics);

/// Keeps those that are new, with a warning for one that is not what was asked for.
void add_loads(Result& result, const std::vector<Load>& loads);

/// 1 where something failed, else 3 where nothing ran, else 0.
[[nodiscard]] int exit_status(const std::vector<Status>& statuses);

}  // namespace interopbench::harness
