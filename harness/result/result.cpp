#include "result/result.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "measure/statistics.hpp"
#include "result/exit_status.hpp"
#include "result/version.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

/// A driver can say something new on every frame.
constexpr std::size_t max_driver_messages = 10;

/// Through text, since scaling by a power of ten leaves digits such as 0.30000000000000004.
double four_digits(double value) {
  const std::string text = fmt::format("{:.3e}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// After --resume, each kept sample stands in for its share of the round's.
void restore_pool(Metric& metric) {
  constexpr std::size_t max_restored = 10'000;
  for (std::size_t round = 0; round < metric.rounds.size(); ++round) {
    const std::vector<double>& kept = metric.rounds[round];
    const std::size_t count = std::clamp<std::size_t>(metric.counts[round], 1, max_restored);
    for (std::size_t i = 0; i < count; ++i) metric.pooled.push_back(kept[i * kept.size() / count]);
  }
}

void add_samples(Metric& metric, const std::vector<double>& samples) {
  if (metric.pooled.empty()) restore_pool(metric);
  const auto [least, most] = std::minmax_element(samples.begin(), samples.end());
  metric.min = four_digits(metric.rounds.empty() ? *least : std::min(metric.min, *least));
  metric.max = four_digits(std::max(metric.max, *most));
  metric.pooled.insert(metric.pooled.end(), samples.begin(), samples.end());
  metric.counts.push_back(static_cast<std::uint32_t>(samples.size()));
  for (double& kept : metric.rounds.emplace_back(downsample(samples, kept_samples))) kept = four_digits(kept);

  std::vector<double> medians;
  medians.reserve(metric.rounds.size());
  for (const std::vector<double>& round : metric.rounds) medians.push_back(median(round));
  const Interval interval = interval_over_rounds(metric.pooled, medians);
  // Over two rounds, the interval grows with more than the sixth power of their ratio.
  const double high = std::min(interval.high, std::max(unbounded_interval[1], metric.max));
  metric.ci95 = {four_digits(interval.low), four_digits(high)};
  if (!metric.has_interval()) metric.ci95 = unbounded_interval;
  metric.p50 = four_digits(median(metric.pooled));
  metric.p95 = four_digits(percentile(metric.pooled, 0.95));
  metric.p99 = four_digits(percentile(metric.pooled, 0.99));
}

void drop_samples(CaseResult& result) {
  result.metrics.clear();
  result.kept_metrics.clear();
  result.outcome.stopped_by.clear();
  result.outcome.missed_frames.reset();
  result.outcome.trace.clear();
  result.outcome.disturbed.clear();
}

}  // namespace

const Metric* CaseResult::metric(std::string_view name) const {
  const auto found = metrics.find(name);
  return found == metrics.end() ? nullptr : &found->second;
}

std::optional<double> CaseResult::overhead_us() const {
  const Metric* cuda = metric("cuda_only_us");
  const Metric* graphics = metric("graphics_only_us");
  if (frame() == nullptr || cuda == nullptr || graphics == nullptr) return {};
  const double idle_us = spec.frame ? 1000 * spec.frame->idle_ms(spec.is_paced()) : 0;
  return std::round((frame()->p50 - cuda->p50 - graphics->p50 - idle_us) * 1000) / 1000;
}

std::shared_ptr<const UserFrame> Result::frame() const {
  const auto replay = std::find_if(cases.begin(), cases.end(),
                                   [](const CaseResult& record) { return record.spec.frame != nullptr; });
  return replay == cases.end() ? nullptr : replay->spec.frame;
}

double CaseResult::stall_us(Side side) const {
  if (!spec.is_loaded() || (metric("to_cuda_us") == nullptr && metric("gaps_us") == nullptr)) return 0;
  const double alone = side == Side::cuda ? median_us("cuda_only_us") : median_us("graphics_only_us");
  const double span = side == Side::cuda ? median_us("cuda_span_us") : median_us("graphics_span_us");
  // A span is always a little longer than the work alone, by its timestamps and by caches that went cold.
  return alone > 0 && span - alone > std::max(100.0, 0.03 * alone) ? four_digits(span - alone) : 0;
}

Result begin_result(std::vector<std::string> command, const Settings& settings, const SystemInfo& system) {
  return {{tool_version, tool_commit},
          std::move(command),
          utc_now("{:%Y-%m-%dT%H:%M:%SZ}"),
          false,
          settings,
          describe_environment(system),
          {},
          {}};
}

void add_round(CaseResult& result, const Round& round) {
  Round& outcome = result.outcome;
  ++result.revision;
  const bool is_disturbed = round.status == Status::ok && !round.disturbed.empty();
  if (result.is_disturbed() && !is_disturbed) drop_samples(result);
  ++(is_disturbed ? result.disturbed_rounds : result.rounds);
  outcome.status = round.status;
  outcome.reason = round.reason;
  outcome.payload_bytes = std::max(outcome.payload_bytes, round.payload_bytes);
  // The driver may serve one round from what it kept of an earlier case.
  outcome.gpu_bytes = std::max(outcome.gpu_bytes, round.gpu_bytes);
  outcome.verified_frames += round.verified_frames;
  if (!round.cache.empty()) outcome.cache = round.cache;
  for (const std::string& note : round.notes) add_once(outcome.notes, note);
  for (const std::string& message : round.driver_messages) {
    if (outcome.driver_messages.size() < max_driver_messages) add_once(outcome.driver_messages, message);
  }
  if (!result.ok()) {
    result.kept_metrics = std::exchange(result.metrics, {});
    if (round.status == Status::wrong_data) drop_samples(result);
    return;
  }
  if (is_disturbed && result.rounds > 0) return;
  outcome.disturbed = round.disturbed;
  outcome.other_device = round.other_device;
  if (round.growth) {
    // A leak shows in every round, and another program's allocation in one.
    const Growth least = outcome.growth.value_or(*round.growth);
    outcome.growth = {std::min(least.gpu_bytes, round.growth->gpu_bytes),
                      std::min(least.handles, round.growth->handles)};
  }
  if (outcome.turns.empty()) outcome.turns = round.turns;
  if (outcome.trace.empty()) outcome.trace = round.trace;
  if (round.missed_frames) {
    const double before = result.frame() == nullptr ? 0 : result.frame()->count();
    const auto added = static_cast<double>(round.samples.at("latency_us").size());
    outcome.missed_frames = four_digits(
        (outcome.missed_frames.value_or(0) * before + *round.missed_frames * added) / (before + added));
  }
  if (outcome.stopped_by != "time") outcome.stopped_by = round.stopped_by;
  for (const auto& [name, samples] : round.samples) {
    if (!samples.empty()) add_samples(result.metrics[name], samples);
  }
}

void reopen(CaseResult& result) {
  Round& outcome = result.outcome;
  if (outcome.status != Status::error && outcome.status != Status::timeout && result.kept_metrics.empty())
    return;
  add_once(outcome.notes, fmt::format("a round ended as {} before the run was resumed: {}",
                                      name(outcome.status), outcome.reason));
  outcome.status = Status::ok;
  outcome.reason.clear();
  result.metrics = std::exchange(result.kept_metrics, {});
  result.rounds = rounds_of(result.metrics);
  result.disturbed_rounds = 0;
  ++result.revision;
}

std::uint32_t rounds_of(const std::map<std::string, Metric, std::less<>>& metrics) {
  std::size_t most = 0;
  for (const auto& [name, metric] : metrics) most = std::max(most, metric.rounds.size());
  return static_cast<std::uint32_t>(most);
}

void add_loads(Result& result, const std::vector<Load>& loads) {
  for (Load load : loads) {
    if (find_load(result.loads, load.side, load.ms).launches > 0) continue;
    load.measured_ms = four_digits(load.measured_ms);
    result.loads.push_back(load);
    if (std::abs(load.measured_ms / load.ms - 1) <= 0.05) continue;
    result.environment.warnings.push_back(fmt::format(
        "The nearest that this machine came to --{}-ms {} was {} ms, and the cases ran with that.",
        name(load.side), load.ms, load.measured_ms));
  }
}

int exit_status(const std::vector<Status>& statuses) {
  if (std::any_of(statuses.begin(), statuses.end(), is_failure)) return exit_case_failed;
  return contains(statuses, Status::ok) ? exit_done : exit_no_answer;
}

}  // namespace interopbench::harness
