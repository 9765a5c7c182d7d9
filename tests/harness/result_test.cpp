#include <cmath>
#include <numeric>
#include <tuple>

#include "advice/ranking.hpp"
#include "cli/output/format_table.hpp"
#include "cli/output/progress.hpp"
#include "cli/output/summary.hpp"
#include "measure/disturbance.hpp"
#include "measure/statistics.hpp"
#include "result/result_file.hpp"
#include "support.hpp"

namespace interopbench::harness {
namespace {

std::vector<double> counting(std::size_t count, double first = 1) {
  std::vector<double> samples(count);
  std::iota(samples.begin(), samples.end(), first);
  return samples;
}

CaseResult measured(std::string_view id, const Samples& samples, int rounds = 3) {
  CaseResult result{parse_case_id(id)};
  for (int round = 0; round < rounds; ++round)
    add_round(result, {.payload_bytes = 4, .verified_frames = 3, .samples = samples});
  return result;
}

Result on_cuda(std::vector<CaseResult> cases) {
  Result result;
  result.environment.compute = "cuda";
  result.cases = std::move(cases);
  return result;
}

/// With each run of spaces as one, so that a test does not depend on the columns' widths.
std::string squeezed(std::string text) {
  while (mentions(text, "  ")) text = replace_all(text, "  ", " ");
  return text;
}

TEST(Statistics, MatchTheTextbook) {
  EXPECT_DOUBLE_EQ(percentile(std::vector<double>{40, 10, 30, 20}, 0.5), 25);
  EXPECT_DOUBLE_EQ(percentile(counting(101, 0), 0.99), 99);
  const Interval ranks = median_interval(counting(100));
  EXPECT_EQ(std::pair(ranks.low, ranks.high), std::pair(40.0, 61.0));
  // Logarithms of -0.1, 0 and 0.1 have a deviation of 0.1, and Student's t for three values is 4.303.
  const std::vector<double> medians{std::exp(-0.1), 1, std::exp(0.1)};
  EXPECT_NEAR(std::log(interval_over_rounds(medians, medians).high), 0.4303 / std::sqrt(3), 1e-6);
}

TEST(Statistics, TheIntervalCoversTheTruthThoughRoundsDiffer) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  constexpr int trials = 400;
  int covered = 0;
  for (int trial = 0; trial < trials; ++trial) {
    CaseResult result;
    for (int round = 0; round < 5; ++round) {
      const double level = 100 + 3 * noise(random);
      std::vector<double> samples(40);
      for (double& sample : samples) sample = level + noise(random);
      add_round(result, {.samples = {{"t", samples}}});
    }
    const auto [low, high] = result.metric("t")->ci95;
    covered += low <= 100 && high >= 100 ? 1 : 0;
  }
  EXPECT_GE(covered, trials * 0.92);
}

TEST(CaseResult, TheIntervalOfRoundsFarApartEndsWhereAnUnboundedOneDoes) {
  // A round that another program stalled, and one in which a coarse clock read zero.
  for (const double odd_one : {7918.0, 0.0}) {
    CaseResult result;
    add_round(result, {.samples = {{"t", std::vector<double>(35, 55)}}});
    add_round(result, {.samples = {{"t", {odd_one}}}});
    EXPECT_EQ(result.metric("t")->ci95[1], unbounded_interval[1]) << odd_one;
  }
}

TEST(CaseResult, PercentilesUseAllSamplesAndRoundsKeepFew) {
  CaseResult result;
  add_round(result, {.stopped_by = "time", .samples = {{"t", counting(1000)}, {"unmeasured", {}}}});
  add_round(result, {.stopped_by = "precision", .samples = {{"t", {1234.5678}}}});
  const Metric& time = *result.metric("t");
  EXPECT_EQ(std::tuple(time.min, time.p50, time.p99, time.max), std::tuple(1, 501, 991, 1235));
  EXPECT_EQ(time.rounds[0].size(), kept_samples);
  EXPECT_EQ(result.metric("unmeasured"), nullptr);
  EXPECT_EQ(result.outcome.stopped_by, "time");
}

TEST(CaseResult, LoadedRoundsKeepTheirWeight) {
  const CaseResult first =
      measured("produce/surface/gl/staged/texture2d/rgba8/8x8", {{"t", counting(1000)}}, 1);
  CaseResult loaded = parse_result(ResultFormatter().format(on_cuda({first}))).cases.at(0);
  add_round(loaded, {.samples = {{"t", std::vector<double>(30, 900)}}});
  EXPECT_NEAR(loaded.metric("t")->p50, 515, 25);
  EXPECT_EQ(std::tuple(loaded.rounds, loaded.metric("t")->min, loaded.metric("t")->max),
            std::tuple(2U, 1, 1000));
}

TEST(ResultFile, DamageIsNamed) {
  const std::string good = ResultFormatter().format(
      on_cuda({measured("produce/surface/gl/staged/texture2d/rgba8/8x8", {{"frame_us", {5}}}, 1)}));
  const auto with = [&](std::string_view from, std::string_view to) {
    return refusal([&] { std::ignore = parse_result(replace_all(good, from, to)); });
  };
  EXPECT_MENTIONS(with("\"schema_version\": 1", "\"schema_version\": 2"), "schema version 2");
  EXPECT_MENTIONS(with("\"p50\":5.0", "\"p50\":\"5\""),
                  "(/cases/0/metrics/frame_us/p50) type must be number");
  EXPECT_MENTIONS(with("\"batch\":1,", ""), "(/cases/0) key 'batch' not found");
  EXPECT_MENTIONS(with("[[5.0]]", "[[]]"), "are damaged");
  EXPECT_MENTIONS(with("\"surface\"", "\"magic\""), "unknown method 'magic'");
  EXPECT_MENTIONS(with("\"cases\"", "\"rows\""), "not a result");
  EXPECT_MENTIONS(with("]\n}", ""), "not valid JSON");
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  EXPECT_EQ(with("\"started\"", "\"extra\": " + deep + ", \"started\""), "(accepted)");
}

TEST(ResultFile, OnlyAResultOrNothingIsReplaced) {
  const Scratch scratch;
  const auto guard = [](const std::filesystem::path& path) {
    return refusal([&] { const OutputFile file(path, result_kind); });
  };
  EXPECT_MENTIONS(guard(scratch.write("notes.txt", "my notes")), "will not be overwritten");
  EXPECT_MENTIONS(guard(scratch.write("plan.json", "{}")), "not a result");
  EXPECT_MENTIONS(guard(scratch / "."), "folder");
  EXPECT_MENTIONS(guard(scratch / "missing/out.json"), "cannot be written");
  EXPECT_EQ(guard(scratch.write("empty.json", "")), "(accepted)");
  const Result result;
  for (int save = 0; save < 2; ++save) {
    EXPECT_EQ(guard(scratch / "out.json"), "(accepted)");
    OutputFile file(scratch / "out.json", result_kind);
    ResultFile(file, result).save();
  }
  EXPECT_EQ(scratch.read("notes.txt"), "my notes");
  EXPECT_EQ(scratch.read("out.json.old-1"), scratch.read("out.json"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / "."), {}), 5);
}

TEST(Summary, RanksByFrameTimeWithLatencyAndOverheadBeside) {
  Result result = on_cuda({
      measured(
          "produce/surface/gl/register/texture2d/rgba8/8x8",
          {{"frame_us", {330}}, {"latency_us", {350}}, {"cuda_only_us", {5}}, {"graphics_only_us", {25}}}),
      measured("produce/surface/vulkan/binary/texture2d/rgba8/8x8", {{"frame_us", {109, 111, 113}}}),
      measured("produce/surface/vulkan/timeline/texture2d/rgba8/8x8/in-flight=3", {{"frame_us", {110}}}),
      measured("display/surface/gl/register/texture2d/rgba8/8x8/window",
               {{"frame_us", {2000}}, {"graphics_only_us", {1000}}}),
  });
  const std::string text = squeezed(summary(result));
  EXPECT_MENTIONS(text,
                  " 1 vulkan/timeline surface in-flight=3 110 110-110\n"
                  " 2 vulkan/binary surface 111 109-113 tie\n"
                  " 3 gl/register surface 330 330-330 3.00x 350 300\n");
  EXPECT_MENTIONS(text, "fps fps unshared\n 1 gl/register surface 2000 2000-2000 500 1000\n");
  EXPECT_OMITS(text, "NO CUDA");
  result.environment.compute = "cpu";
  EXPECT_MENTIONS(summary(result), "NO CUDA");
  result.environment.compute = "stand-in";
  EXPECT_OMITS(summary(result), "330");
}

TEST(Summary, OneSampleGivesNoIntervalAndNoWinner) {
  const Result result =
      on_cuda({measured("produce/surface/gl/register/texture2d/rgba8/8x8", {{"frame_us", {330}}}, 1),
               measured("produce/surface/gl/staged/texture2d/rgba8/8x8", {{"frame_us", {900}}}, 2)});
  EXPECT_MENTIONS(squeezed(summary(result)),
                  " - gl/register surface 330 too few samples\n - gl/staged surface 900 too few samples\n");
  EXPECT_EQ(result.cases[0].time()->ci95, unbounded_interval);
}

TEST(Disturbance, TimeSlicesShowAndADesktopsDrawDoesNot) {
  EXPECT_TRUE(shows_time_slices(std::vector<double>{2100, 2150, 2090, 2200, 2100}));
  EXPECT_NE(shows_time_slices(std::vector<double>{340, 345, 350, 340, 338}),
            platform::is_windows || platform::describe_host().wsl);
  EXPECT_FALSE(shows_time_slices(std::vector<double>{900, 12, 1500, 11, 800, 12}));
}

TEST(Disturbance, OnlyOtherProcessesCountAsBusyCores) {
  EXPECT_TRUE(cores_were_busy({}, {7.5, 0.5, 16}, 0.5, 0));
  EXPECT_FALSE(cores_were_busy({}, {7.5, 7.0, 16}, 0.5, 0));
  EXPECT_FALSE(cores_were_busy({}, {10.5, 0.5, 64}, 0.5, 0));
  EXPECT_TRUE(cores_were_busy({}, {1.0, 0.5, 2}, 0.5, 0));
  EXPECT_FALSE(cores_were_busy({}, {1.0, 0.5, 2}, 0.5, 1));
}

TEST(ResultFile, ACaseSaysItsTaskAndItsOverhead) {
  const std::string text = ResultFormatter().format(
      on_cuda({measured("produce/surface/gl/register/texture2d/rgba8/8x8/batch=2",
                        {{"frame_us", {20.1}}, {"cuda_only_us", {5}}, {"graphics_only_us", {25}}})}));
  for (const char* field : {R"("task":"produce/texture2d/rgba8/8x8")", R"("role":"contender")",
                            R"("ranked_by":"frame_us")", R"("overhead_us":-9.9,)"})
    EXPECT_MENTIONS(text, field);
  EXPECT_MENTIONS(text, R"("frame_us":"a frame, with many queued")");
}

TEST(Summary, TheLimitOfACopyIsNotRanked) {
  const std::string text = squeezed(summary(on_cuda({
      measured("copy/device-to-device/gl/register/texture2d/rgba8/8x8", {{"copy_us", {20}}}),
      measured("copy/memcpy/gl/register/texture2d/rgba8/8x8", {{"copy_us", {81}}, {"frame_us", {1}}}),
      measured("copy/kernel-copy/gl/register/texture2d/rgba8/8x8", {{"copy_us", {27}}, {"frame_us", {2}}}),
  })));
  EXPECT_MENTIONS(text, " 1 gl/register kernel-copy 27.0");
  EXPECT_MENTIONS(text, " 2 gl/register memcpy 81.0 81.0-81.0 3.00x");
  EXPECT_MENTIONS(text, " limit gl/register device-to-device 20.0");
}

TEST(Summary, GroupsWhatDidNotRunByReason) {
  Result result = on_cuda(
      {{case_of_width(1)}, {case_of_width(2, "gl/external")}, {case_of_width(3)}, {case_of_width(4)}});
  add_round(result.cases[0], {Status::unavailable, "no driver"});
  add_round(result.cases[1], {Status::unavailable, "no driver"});
  add_round(result.cases[2], {Status::error, "two\nlines"});
  const std::string text = summary(result);
  EXPECT_MENTIONS(text, "unavailable, 2 cases: no driver\n  gl/register, gl/external\n");
  EXPECT_MENTIONS(text, "error, 1 case: two lines\n  " + case_id(case_of_width(3)));
  EXPECT_MENTIONS(text, "4 cases: 2 unavailable, 1 error, 1 not run");
}

TEST(FormatTable, AChannelTooManyIsNoSilentPass) {
  const std::string text = squeezed(format_table({
      {"gl/register", Resource::buffer, Format::rgb8, Status::ok, "", "linear", 3, 0},
      {"gl/register", Resource::texture2d, Format::rgb8, Status::ok, "", "4x8 unsigned", 3, 4},
      {"gl/register", Resource::texture2d, Format::d32f, Status::unsupported, "depth does not register"},
  }));
  EXPECT_MENTIONS(text, " rgb8 linear 4x8 unsigned ! [1]\n d32f no [2]\n");
  EXPECT_MENTIONS(text, "[1] Channels differ: rgb8 has 3 in the API, and arrives in CUDA with 4.");
}

TEST(Progress, TellsTheTimeLeft) {
  EXPECT_EQ(progress_text(0, 10, 3), "0%");
  EXPECT_EQ(progress_text(10, 30, 25), "25%, 1:15 left");
}

TEST(ExitStatus, FailuresOutrankSuccesses) {
  EXPECT_EQ(exit_status({Status::ok, Status::unsupported, Status::unavailable}), 0);
  for (const Status bad : {Status::wrong_data, Status::error, Status::timeout})
    EXPECT_EQ(exit_status({Status::ok, bad}), 1);
  EXPECT_EQ(exit_status({Status::unsupported, Status::unavailable}), 3);
}

TEST(Paths, AreCutToTheirLastNameUnlessTheyAreTheSystems) {
  for (const auto& [text, cut] : std::initializer_list<std::pair<const char*, const char*>>{
           {"/home/ann/mesa/libvulkan_lvp.so: cannot open", "libvulkan_lvp.so: cannot open"},
           {"see \"/mnt/Ann Smith/my work/icd.json\" for gl/register", "see \"icd.json\" for gl/register"},
           {R"(loading C:\Users\Ann Smith\a.dll failed)", "loading a.dll failed"},
           {"in ../../ann/x.so, and in ~/secret/y.so", "in x.so, and in y.so"},
           {"no such folder /home/ann here", "no such folder  here"},
           {"/usr/lib/libEGL.so.1 on gl/staged; see https://a.example/b/c",
            "/usr/lib/libEGL.so.1 on gl/staged; see https://a.example/b/c"}})
    EXPECT_EQ(without_folders(text), cut);
}

}  // namespace
}  // namespace interopbench::harness
