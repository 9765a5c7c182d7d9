#include "advice/judge.hpp"
#include "advice/ways.hpp"
#include "catalog/rewrites.hpp"
#include "cli/input/plan_file.hpp"
#include "cli/output/summary.hpp"
#include "result/frame_json.hpp"
#include "result/result_json.hpp"
#include "support.hpp"

namespace interopbench::harness {
namespace {

/// From steps such as "cuda 2; acquire a b", over to-graphics textures a and b, to-CUDA textures c and d, and
/// a texture h that goes through the host where a step names it.
std::string frame_file(std::string_view steps, std::string_view more = "") {
  Lines rows;
  for (const std::string_view step : split(steps, ';')) {
    const Names words = split(trim(step), ' ');
    const bool has_ms = words.size() > 1 && std::isdigit(words[1][0]) != 0;
    const Names names(words.begin() + (has_ms ? 2 : 1), words.end());
    rows.push_back(
        fmt::format(R"({{"do": "{}", "ms": {}{}}})", words[0], has_ms ? words[1] : "0",
                    names.empty() ? "" : fmt::format(R"(, "surfaces": ["{}"])", join(names, "\", \""))));
  }
  return fmt::format(
      R"({{"frame": {{{}"surfaces": [{{"name": "a", "size": "1080p"}}, {{"name": "b", "size": "1080p"}},
      {{"name": "c", "size": "64x64", "direction": "to-cuda"}}, {{"name": "d", "size": "64x64", "direction": "to-cuda"}}{}],
      "steps": [{}]}}}})",
      more, mentions(steps, "readback") ? R"(, {"name": "h", "size": "4k", "through": "host"})" : "",
      join(rows));
}

std::string after(std::string_view method, std::string_view steps) {
  const std::optional<UserFrame> frame = rewritten(parse_frame(frame_file(steps)), method);
  if (!frame) return "(does not apply)";
  require_possible(*frame);
  Lines words;
  for (const Step& step : frame->steps) {
    words.emplace_back(step.name());
    if (step.ms > 0) words.back() += fmt::format(" {}", step.ms);
    for (const std::size_t surface : step.surfaces) words.back() += " " + frame->surfaces[surface].name;
  }
  return join(words, "; ");
}

constexpr std::string_view late_viewer =
    "cpu 0.1; cuda 2; acquire a; copy a; release a; draw 0.2; present; wait-for-graphics";

TEST(FrameFile, AsPeopleTypeItIsTheCleanOne) {
  const UserFrame clean = parse_frame(R"({"frame": {"route": "gl/register", "hz": 144,
      "surfaces": [{"name": "picture", "format": "rgba16f", "size": "1920x1080"}, {"name": "points", "resource": "buffer", "size": "1024x1024"}],
      "steps": [{"do": "acquire", "surfaces": ["picture"]}, {"do": "cuda", "ms": 2, "launch_ms": 0.5},
                {"do": "release", "surfaces": ["picture"]}, {"do": "draw", "ms": 1}, {"do": "wait-for-graphics"}]}})");
  const std::string typed =
      "// My viewer\r\n"
      R"({"Frame": {"Route": "OpenGL", "hz": "144 Hz",
      "surfaces": [{"name": "picture", "format": "GL_RGBA16F", "size": [1920, 1080]}, {"name": "points", "resource": "Buffer", "size": 1048576},],
      "steps": [{"do": "Acquire", "surfaces": "Picture"}, {"do": "CUDA", "ms": "2 ms", "launch-ms": 0.50},
                {"do": "release", "surfaces": "picture"}, {"DO": "draw", "ms": 1.0}, {"do": "wait_for_graphics"}, /* end */]}})";
  std::string wide = "\xFF\xFE";
  for (const char letter : typed) wide += {letter, '\0'};
  const Scratch scratch;
  for (const std::string& bytes : {typed, "\xEF\xBB\xBF" + typed, wide}) {
    const UserFrame frame = read_frame(scratch.write("frame.json", bytes));
    EXPECT_EQ(std::tuple(frame.digest(), frame.route, frame.hz),
              std::tuple(clean.digest(), clean.route, clean.hz));
  }
}

TEST(FrameFile, ItsDigestIsFrozen) { EXPECT_EQ(parse_frame(frame_file(late_viewer)).digest(), "f824aaf7"); }

TEST(FrameFile, AnImpossibleStepIsNamed) {
  for (const auto& [steps, message] : std::vector<std::pair<std::string, std::string>>{
           {"cuda 1; release a", "step 2 (release): 'a' is not acquired"},
           {"copy a", "step 1 (copy): 'a' is not acquired"},
           {"acquire a; acquire a", "step 2 (acquire): 'a' is still acquired"},
           {"acquire a a", "step 1 (acquire): 'a' is listed twice"},
           {"acquire a; register a", "step 2 (register): 'a' is still acquired"},
           {"draw 1; acquire a; cuda 1", "step 2 (acquire): nothing releases it"},
           {"acquire a b; cuda 1; release a", "step 3 (release): 'b' was acquired with these"},
           {"acquire-ahead a; draw 1", "step 1 (acquire-ahead): it must be the last"},
           {"acquire", "step 1 (acquire): it needs \"surfaces\""},
           {"draw 1 a", "step 1 (draw): it takes no surfaces"},
           {"flush 2", "step 1 (flush): it takes no such time"},
           {"upload a", "step 1 (upload): 'a' is shared"},
           {"readback h", "'h' goes through the host, so it needs a readback and an upload"},
           {"cuda 1; aquire a", "step 2: unknown step 'aquire'"},
           {"acquire x", "step 1: unknown surface 'x'"},
           {"draw 300; draw 300", "step 2 (draw): with it the frame's draw time is over the limit"},
           {"cuda 1e99", "step 1: \"ms\""},
           {"acquire a; cuda 1; release a", "no pixel crosses"},
           {"acquire a;" + join(Lines(4000, "copy a"), ";"),
            "step 1930 (copy): with it the steps move over 16 GB"},
           {join(Lines(max_steps + 1, "flush"), ";"), "step 4097 is past the limit"},
           {join(Lines(50'000, "flush"), ";"), "far past the limit"}})
    EXPECT_MENTIONS(refusal([&] { return parse_frame(frame_file(steps)); }), message);
}

TEST(FrameFile, WhatIsNoFrameSaysWhy) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "not valid JSON"},
           {"[1]", "must be an object"},
           {R"({"steps": []})", "unknown key 'steps'"},
           {R"({"frame": {"hz": 1, "hz": 2}})", "'hz' is repeated"},
           {R"({"frame": {}, "schema_version": 2})", "schema version"},
           {R"({"frame": {"surfaces": [{"name": "a", "size": "65536x65536"}], "steps": []}})",
            "over the limit of 4 GB"},
           {R"({"frame": {"surfaces": [{"name": "a", "size": "8x8"}, {"name": "A", "size": "8x8"}]}})",
            "surface 2: another is named"},
           {R"({"frame": {"surfaces": [{"name": "a", "size": {"height": 32, "width": 64}}]}})",
            "size as text"},
           {R"({"frame": {"surfaces": [{"name": "a", "size": "8x8", "format": "d32f"}], "steps": []}})",
            "such as r32f"},
           {R"({"kind": "watch", "tool": {}})", "watch the program again"},
           {R"({"kind": "watch", "tool": {}, "why_no_frame": "Several threads."})", "Several threads."},
           {std::string(100'000, '['), "nested too deep"}})
    EXPECT_MENTIONS(refusal([&] { return parse_frame(text); }), message);
}

TEST(Rewrites, MoveTheAcquireAndAddTheWait) {
  EXPECT_EQ(
      after("acquire-early+wait-cpu", late_viewer),
      "acquire a; cpu 0.1; cuda 2; copy a; wait-for-cuda; release a; draw 0.2; present; wait-for-graphics");
  EXPECT_EQ(after("kernel-copy+acquire-ahead", late_viewer),
            "acquire a; cpu 0.1; cuda 2; kernel-copy a; release a; draw 0.2; present; wait-for-graphics; "
            "acquire-ahead a");
  for (const char* method :
       {"share", "register-once", "one-hand-off", "atlas", "wait-cpu+acquire-early", "other"})
    EXPECT_EQ(after(method, late_viewer), "(does not apply)") << method;
}

TEST(Rewrites, ShareInPlaceOfTheTripAndItsWait) {
  EXPECT_EQ(after("share", "cuda 2; readback 1 h; wait-for-cuda; cpu 0.1; upload 5 h; draw 1; present"),
            "cuda 2; acquire h; copy h; release h; cpu 0.1; draw 1; present");
}

TEST(Rewrites, OneHandOffPutsEachDrawOnTheSideThatItNeeds) {
  constexpr std::string_view cameras =
      "draw 1; acquire c; copy c; release c; draw 2; acquire d; copy d; release d; cuda 3";
  EXPECT_EQ(after("one-hand-off", cameras),
            "draw 1; draw 2; acquire c d; copy c; copy d; release c d; cuda 3");
  EXPECT_EQ(after("one-hand-off+atlas", cameras), "draw 1; draw 2; acquire c; copy c; release c; cuda 3");
  EXPECT_EQ(after("one-hand-off",
                  "acquire a; cuda 1; release a; draw 1; cuda 2; acquire b; copy b; release b; draw 2"),
            "acquire a b; cuda 1; cuda 2; copy b; release a b; draw 1; draw 2");
}

TEST(Rewrites, HandOffsThatDependOnTheDrawingBetweenThemStayApart) {
  for (const char* steps :
       {"acquire a; cuda 1; release a; draw 1; acquire c; cuda 1; release c",
        "acquire a; cuda 1; release a; draw 1; acquire a; cuda 1; release a; draw 1",
        "draw 1; acquire c; copy c; release c; draw 1; acquire c; copy c; release c",
        "acquire a; copy a; release a; draw 1; acquire a b; copy a b; release a b; draw 1"})
    EXPECT_EQ(after("one-hand-off", steps), "(does not apply)") << steps;
}

TEST(Rewrites, NoCopyMovesAboveADrawOfWhatItOverwrites) {
  EXPECT_EQ(after("one-hand-off",
                  "acquire a; copy a; release a; draw 1; acquire b; copy b; release b; draw 2; acquire a; "
                  "copy a; release a; draw 3"),
            "acquire a b; copy a; copy b; release a b; draw 1; draw 2; acquire a; copy a; release a; draw 3");
}

TEST(Rewrites, NoDrawMovesAboveAWaitAndOneThatMovesIsNamed) {
  EXPECT_EQ(after("acquire-early", "cuda 2; wait-for-cuda; draw 1; acquire c; copy c; release c"),
            "(does not apply)");
  EXPECT_TRUE(reorders_drawing(parse_frame(frame_file("cuda 2; draw 1; acquire c; copy c; release c")),
                               "acquire-early"));
  EXPECT_FALSE(reorders_drawing(parse_frame(frame_file(late_viewer)), "acquire-early"));
}

TEST(Rewrites, EachIsTriedAloneAndTheWaitGoesWithTheOthersPastATimeSlice) {
  Lines tried;
  const auto frame = std::make_shared<UserFrame>(parse_frame(frame_file(
      "cuda 3; acquire a; copy a; release a; acquire b; copy b; release b; draw 1", R"("hz": 60, )")));
  for (const Case& way : replays_to_try(replay_case(frame, "gl/register"), names_of(routes)))
    tried.push_back(way.route + " " + way.method);
  for (const char* way : {"gl/register acquire-early", "gl/register kernel-copy",
                          "vulkan/timeline one-hand-off+acquire-ahead+wait-cpu"})
    EXPECT_TRUE(contains(tried, way)) << way << " is not among " << join(tried);
}

TEST(Frames, OnlyCpuTimeThatNoWorkHidesIsIdle) {
  const auto idle_ms = [](std::string_view steps, bool is_paced) {
    return parse_frame(frame_file(steps)).idle_ms(is_paced);
  };
  EXPECT_NEAR(idle_ms(late_viewer, false), 0.1, 1e-9);
  EXPECT_NEAR(idle_ms("cpu 1; acquire a; cuda 2; release a; draw 1; flush", false), 0, 1e-9);
  EXPECT_NEAR(idle_ms("cpu 1; acquire a; cuda 2; release a; draw 1; flush", true), 1, 1e-9);
  EXPECT_NEAR(idle_ms("cpu 5; acquire a; cuda 2; release a; draw 1; flush", false), 2, 1e-9);
}

/// A made-up replay of that viewer, whose work alone takes 2.2 ms and whose CPU adds 0.1.
class Replaying : public testing::Test {
 protected:
  Replaying() { result.environment.compute = "cuda"; }

  void use(std::string_view more, std::string_view steps = late_viewer) {
    today = replay_case(std::make_shared<UserFrame>(parse_frame(frame_file(steps, more))), "gl/register");
    result.today = case_id(today);
    result.cases.clear();
  }

  void measured(std::string_view method, double frame_us, std::string_view route = "gl/register",
                double cuda_us = 2000) {
    Case spec = today;
    spec.method = method;
    spec.route = route;
    Round round{.verified_frames = 8};
    for (const auto& [metric, us] : {std::pair("frame_us", frame_us),
                                     {"latency_us", frame_us},
                                     {"cuda_only_us", cuda_us},
                                     {"graphics_only_us", 200}})
      round.samples[metric] = {us - 1, us, us + 1};
    CaseResult& record = result.cases.emplace_back(CaseResult{spec});
    for (int i = 0; i < 3; ++i) add_round(record, round);
  }

  const AdviceRecord& advice() {
    write_advice(result);
    return result.advice.at(0);
  }

  [[nodiscard]] std::string tried() const {
    Lines ways;
    for (const Case& way : replays_to_try(today, names_of(routes)))
      ways.push_back(way.route + " " + approach_text(way));
    return join(ways, ", ") + ",";
  }

  static constexpr std::string_view watched =
      R"("route": "gl/register", "watched": {"busy_ms": 3, "cuda_ms": 2, "graphics_ms": 0.2, "sharing_ms": 0.7, "limit": "gpu"},)";
  Case today;
  Result result;
};

TEST_F(Replaying, APairThatPaysOnlyTogetherLeadsAndNoOtherRouteTakesItsSaving) {
  use(watched);
  measured("as-is", 2950);
  measured("acquire-early", 2940);
  measured("wait-cpu", 2960);
  measured("acquire-early+wait-cpu", 2550);
  measured("acquire-early", 2550, "vulkan/timeline");
  measured("as-is", 2970, "vulkan/timeline");
  ASSERT_EQ(advice().changes.size(), 1U);
  EXPECT_EQ(advice().changes[0].codes, (Lines{"acquire-early", "wait-cpu"}));
  EXPECT_EQ(advice().changes[0].saves_us, 400);
  EXPECT_MENTIONS(advice().changes[0].how, "neither pays alone");
  EXPECT_EQ(std::tuple(advice().watched_frame_us, advice().lost_us, advice().on_each_api.size()),
            std::tuple(3000, 650, 2));
  EXPECT_MENTIONS(advice_summary(result), "The replay takes 2.95 ms, and the watched frame took 3.00 ms.");
}

TEST_F(Replaying, AReplayThatIsUnlikeTheWatchedFrameGivesNoAdviceAndSaysWhere) {
  // The second has the right total.
  for (const auto& [frame_us, cuda_us, where] :
       {std::tuple(2500, 1500, "CUDA's work"), {3000, 1800, "CUDA's work"}, {3200, 2000, "sharing's cost"}}) {
    use(watched);
    measured("as-is", frame_us, "gl/register", cuda_us);
    measured("acquire-early", 2000);
    EXPECT_TRUE(advice().changes.empty());
    EXPECT_NE(advice().withheld, "");
    EXPECT_MENTIONS(join(advice().summary), fmt::format("differ most in {}", where));
  }
}

TEST_F(Replaying, AtAnotherPaceItIsStillHeldAgainstTheWatchedOne) {
  use(watched);
  measured("as-is", 3000);
  today.hz = 144;
  result.today = case_id(today);
  measured("as-is", 3900);
  EXPECT_EQ(advice().withheld, "no change was measured");
  measured("acquire-early", 3500);
  EXPECT_EQ(advice().withheld, "");
  EXPECT_MENTIONS(join(advice().summary), "latency and headroom, not frame rate");
  result.cases.erase(result.cases.begin());
  EXPECT_MENTIONS(join(advice().summary), "nothing shows that this replay is like it");
}

TEST_F(Replaying, TriesOnlyWhatThisUserCanTake) {
  use("");
  EXPECT_MENTIONS(tried(), "vulkan/in-queue");
  EXPECT_OMITS(tried(), "in-flight");
  EXPECT_OMITS(tried(), "dxvk");
  use(R"("precompiled": true,)", "acquire a; cuda 2; release a; draw 1; flush");
  EXPECT_OMITS(tried(), "vulkan/in-queue");
  EXPECT_MENTIONS(tried(), "gl/register as-is in-flight=3,");
}

TEST_F(Replaying, TheResultHoldsTheFrameForResumingAndAsAPlan) {
  use(watched);
  measured("as-is", 3000);
  for (const Case& way : replays_to_try(today, names_of(routes))) {
    if (way != today) result.cases.push_back({way});
  }
  const std::string text = ResultFormatter().format(result);
  EXPECT_EQ(ResultFormatter().format(parse_result(text)), text);
  EXPECT_EQ(parse_frame(text).digest(), today.frame->digest());
  EXPECT_EQ(read_plan(Scratch().write("result.json", text)).cases.size(), result.cases.size());
  EXPECT_MENTIONS(refusal([&] { return parse_result(replace_all(text, "\"ms\":2.0", "\"ms\":3.0")); }),
                  "is no replay of the file's frame");
}

}  // namespace
}  // namespace interopbench::harness
