#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <tuple>

#include "cases/suites.hpp"
#include "catalog/rewrites.hpp"
#include "cli/input/plan_file.hpp"
#include "measure/statistics.hpp"
#include "result/result_json.hpp"
#include "support.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

/// rc::check with a fixed seed, so that a failure repeats.
void check(const std::function<void()>& property) {
  rc::detail::TestParams params;
  params.seed = 20'240'229;
  params.maxSuccess = 300;
  rc::detail::TestListenerAdapter silent;
  const std::unordered_map<std::string, rc::detail::Reproduce> no_replays;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params, silent, no_replays);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

std::uint32_t number(std::uint32_t least, std::uint32_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

template <class List>
auto one_of(const List& list) {
  return list[number(0, static_cast<std::uint32_t>(list.size()) - 1)];
}

std::string any_bytes() {
  std::string bytes(number(0, 12), ' ');
  for (char& byte : bytes) byte = static_cast<char>(number(0, 255));
  return bytes;
}

std::vector<double> any_samples() {
  std::vector<double> samples(number(1, 80));
  for (double& sample : samples) sample = number(0, 1'000'000) / 7.0;
  return samples;
}

Case any_case() {
  const WorkloadInfo workload = one_of(workloads());
  Case spec = default_case(workload.name, one_of(workload.methods), one_of(routes).name);
  spec.resource = one_of(all_resources);
  spec.format = one_of(all_formats()).format;
  spec.size = {number(1, max_side), number(1, max_side), spec.resource == Resource::cube ? 6 : number(1, 3)};
  for (std::uint32_t* field : {&spec.count, &spec.in_flight, &spec.batch, &spec.levels})
    *field = number(1, 3);
  if (number(0, 1) == 1) spec.access = one_of(access_names);
  if (contains(workload.axes, "region")) {
    spec.direction = one_of(direction_names);
    spec.region = one_of(region_names);
  }
  spec.window = contains(workload.axes, "window") && number(0, 1) == 1;
  return spec;
}

/// The text with a piece cut out, and other bytes put there.
std::string damaged(std::string text) {
  return text.replace(number(0, static_cast<std::uint32_t>(text.size())), number(0, 6), any_bytes());
}

TEST(Property, AnIdNamesExactlyOneCase) {
  check([] {
    const Case spec = any_case();
    RC_ASSERT(parse_case_id(case_id(spec)) == spec);
  });
  for (const bool has_gpu : {false, true}) {
    for (const Case& spec : full_suite({has_gpu}))
      EXPECT_EQ(parse_case_id(case_id(spec)), spec) << case_id(spec);
  }
}

TEST(Property, AnyValueIsReadOrRefusedInPrintableWords) {
  check([] {
    const std::string typed = damaged(one_of(Lines{"1920x1080", "rgba8", "gl/staged", "12", "256^3"}));
    Plan plan;
    const std::string message = refusal([&] { add_values(plan, one_of(axes()).name, typed); });
    RC_ASSERT(message == printable(message));
    RC_ASSERT(message != "(accepted)" || !plan.empty());
  });
}

TEST(Property, ADamagedPlanIsReadOrRefusedWithALine) {
  check([] {
    const std::string text =
        damaged(R"([{"route": "gl", "size": ["8x8", "4k"], "count": 2}, {"window": true}])");
    const std::string message = refusal([&] { std::ignore = parse_plan(text); });
    RC_ASSERT(message == "(accepted)" || message.starts_with("line "));
  });
}

TEST(Property, AResultSurvivesSavingAndDamageIsOnlyRefused) {
  check([] {
    Result result;
    result.cases.push_back({any_case()});
    add_round(result.cases[0], {.samples = {{"frame_us", any_samples()}}});
    const std::string text = ResultFormatter().format(result);
    RC_ASSERT(ResultFormatter().format(parse_result(text)) == text);
    // Any other exception fails the property.
    refusal([&] { std::ignore = parse_result(damaged(text)); });
  });
}

TEST(Property, StatisticsAreOrdered) {
  check([] {
    CaseResult result;
    for (std::uint32_t rounds = number(1, 4); rounds > 0; --rounds) {
      add_round(result, {.samples = {{"t", any_samples()}}});
    }
    const Metric& time = *result.metric("t");
    RC_ASSERT(time.min <= time.p50 && time.p50 <= time.p95 && time.p95 <= time.p99 && time.p99 <= time.max);
    RC_ASSERT(0 <= time.ci95[0] && time.ci95[0] <= time.p50 && time.p50 <= time.ci95[1]);
  });
}

TEST(Property, ThinningKeepsTheOrderAndTheMedian) {
  check([] {
    std::vector<double> samples = any_samples();
    if (samples.size() % 2 == 0) samples.pop_back();
    const std::vector<double> kept = downsample(samples, kept_samples);
    RC_ASSERT(kept.size() == std::min(samples.size(), kept_samples));
    RC_ASSERT(median(kept) == median(samples));
    auto next = samples.begin();
    for (const double value : kept) {
      next = std::find(next, samples.end(), value);
      RC_ASSERT(next != samples.end());
      ++next;
    }
  });
}

TEST(Property, PrintableTextHasNoControlCharacter) {
  check([] {
    const std::string shown = printable(any_bytes() + "\xC2\x9B" + any_bytes());
    RC_ASSERT(std::none_of(shown.begin(), shown.end(),
                           [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }));
    RC_ASSERT(omits(shown, "\xC2\x9B"));
    RC_ASSERT(printable(shown) == shown);
  });
}

TEST(Property, AnyRewritesOfAPossibleFrameArePossibleAndKeepItsWork) {
  check([] {
    UserFrame frame;
    for (int i = 0; i < 4; ++i) {
      FrameSurface& surface = frame.surfaces.emplace_back(std::to_string(i));
      surface.through = i == 3 ? Through::host : Through::sharing;
      surface.direction = static_cast<Direction>(number(0, i == 3 ? 1 : 2));
    }
    frame.steps = {{Action::readback, 0, {3}}, {Action::upload, 0, {3}}};
    std::array<bool, 3> held{};
    for (std::uint32_t left = number(1, 24); left > 0; --left) {
      const std::size_t surface = number(0, 2);
      const bool is_held = held.at(surface);
      const Step step =
          one_of(std::vector<Step>{{Action::cpu, 0.1},
                                   {Action::cuda, 2},
                                   {Action::draw, 1},
                                   {Action::flush},
                                   {Action::wait_for_cuda},
                                   {is_held ? Action::copy : Action::reregister, 0, {surface}},
                                   {is_held ? Action::release : Action::acquire, 0, {surface}},
                                   {is_held ? Action::release : Action::acquire, 0, {surface}}});
      if (step.is(Action::acquire, Action::release)) held.at(surface) = !is_held;
      frame.steps.push_back(step);
    }
    for (std::size_t surface = 0; surface < held.size(); ++surface) {
      if (held.at(surface)) frame.steps.push_back({Action::release, 0, {surface}});
    }
    if (number(0, 1) == 1) frame.steps.push_back({Action::acquire_ahead, 0, {0}});
    require_possible(frame);
    Names applied;
    for (const Rewrite& rewrite : rewrites()) {
      applied.push_back(rewrite.name);
      const std::optional<UserFrame> changed =
          number(0, 3) > 0 ? rewritten(frame, method_of(applied)) : std::nullopt;
      if (!changed) applied.pop_back();
      if (!changed) continue;
      require_possible(*changed);
      for (const Action work : {Action::cuda, Action::draw})
        RC_ASSERT(changed->total_ms(work) == frame.total_ms(work));
    }
  });
}

}  // namespace
}  // namespace interopbench::harness
