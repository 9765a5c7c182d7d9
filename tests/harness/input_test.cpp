#include <tuple>

#include "cases/suites.hpp"
#include "cli/input/command_line.hpp"
#include "cli/input/plan_file.hpp"
#include "support.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

Options parse(std::string_view line, std::string_view backend = "") {
  Lines words{"/home/someone/bin/interopbench"};
  for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
  return parse_command_line(words, backend);
}

std::vector<Case> cases(const std::string& flags, std::string_view backend = "") {
  return select_cases(parse("list " + flags, backend).selection, {true});
}

Lines ids(const std::vector<Case>& specs) {
  Lines found;
  for (const Case& spec : specs) found.push_back(case_id(spec));
  return found;
}

TEST(Names, FormatsAreKnownAsEachApiSpellsThem) {
  for (const char* typed : {"rgba16f", "RGBA16F", " GL_RGBA16F ", "VK_FORMAT_R16G16B16A16_SFLOAT",
                            "dxgi_format_r16g16b16a16_float", "R16G16B16A16_FLOAT"}) {
    EXPECT_EQ(parse_format(typed), Format::rgba16f) << typed;
  }
  for (const FormatInfo& row : all_formats()) {
    for (const std::string_view typed : {row.name, row.gl_name, row.vulkan_name, row.dxgi_name}) {
      EXPECT_TRUE(typed.empty() || parse_format(typed) == row.format) << typed;
    }
  }
}

TEST(Names, FormatsAreKnownAsCudaWebGpuAndNumPySpellThem) {
  using enum Format;
  for (const auto& [typed, format] : {std::pair("float4", rgba32f),
                                      {"float3", rgb32f},
                                      {"uchar3", rgb8_packed},
                                      {"uchar4", rgba8},
                                      {"half2", rg16f},
                                      {"int", r32i},
                                      {"short", r16i},
                                      {"short2", rg16_snorm},
                                      {"int8x4", rgba8_snorm},
                                      {"GL_BGRA_EXT", bgra8},
                                      {"GL_BGRA8_EXT", bgra8},
                                      {"GL_RGBA32F_ARB", rgba32f},
                                      {"np.float16", r16f},
                                      {"uint8", r8},
                                      {"rgba8unorm", rgba8},
                                      {"bgra8unorm-srgb", sbgra8},
                                      {"rgba16float", rgba16f},
                                      {"depth24plus-stencil8", d24s8},
                                      {"GL_RGB", rgb8},
                                      {"GL_BGRA", bgra8},
                                      {"rgb8", rgb8},
                                      {"rgb24", rgb8_packed}}) {
    EXPECT_EQ(name(parse_format(typed)), name(format)) << typed;
  }
}

TEST(Names, AHintForAFormatKeepsItsChannelsAndTheirSize) {
  for (const char* typed : {"rgb16x", "rgba12", "rg64fl", "rgb8i8"})
    EXPECT_OMITS(refusal([&] { std::ignore = parse_format(typed); }), "Did you mean");
  EXPECT_MENTIONS(refusal([] { std::ignore = parse_format("rgbaf16"); }), "Did you mean 'rgba16f'?");
  EXPECT_MENTIONS(refusal([] { std::ignore = parse_format("rgba8f"); }), "unknown format 'rgba8f'. Choices");
}

TEST(Names, ARealFormatThatWeLackIsNeverTakenForAnother) {
  for (const char* typed : {"DXGI_FORMAT_R24G8_TYPELESS", "DXGI_FORMAT_R10G10B10A2_UINT",
                            "GL_LUMINANCE32F_ARB", "GL_RGB10", "torch.bfloat16", "GL_BGR", "bc7", "double"})
    EXPECT_MENTIONS(refusal([typed] { std::ignore = parse_format(typed); }), typed);
}

TEST(Names, ABuffersSizeMayBeElementsOrBytes) {
  const auto texels = [](const std::string& flags) {
    return cases("--method surface --route gl/register --resource vbo " + flags).at(0).size.texels();
  };
  EXPECT_EQ(texels("--size 1000000"), 1'000'000U);
  EXPECT_EQ(texels("--size 64MB --format float4"), 4'000'000U);
  EXPECT_EQ(texels("--size 1MiB"), 1U << 18);
  EXPECT_EQ(texels("--size 7"), 7U);
  EXPECT_EQ(cases("--workload display --method vertex-buffer --size 1M").at(0).size, (Extent{1000, 1000}));
  // A prime is rounded up to a whole row.
  EXPECT_EQ(texels("--size 1000003"), 1'001'000U);
  EXPECT_MENTIONS(refusal([] { cases("--size 1024"); }), "'1024' is no size for a texture2d");
}

TEST(Names, OtherWordsOfUsers) {
  EXPECT_EQ(cases("--method all --size 480p --in_flight 2 --route DirectX"),
            cases("--size 854x480 --in-flight 2 --route d3d11"));
  EXPECT_EQ(parse_plan(R"([{"format": ["r8", "rg8", /* , */ ], "method": "surface",},])").cases,
            cases("--format r8,rg8 --method surface"));
  EXPECT_MENTIONS(refusal([] { std::ignore = parse_plan("[,]"); }), "not valid JSON");
}

TEST(Names, ABackendStandsForItsRoutes) {
  EXPECT_EQ(parse_routes("OpenGL"), (Names{"gl/register", "gl/external", "gl/staged"}));
  EXPECT_EQ(parse_routes("dx11"), (Names{"d3d11/register", "d3d11/dxvk", "d3d11/staged"}));
  EXPECT_EQ(parse_routes("VK/Host_Sync"), Names{"vulkan/host-sync"});
}

TEST(Names, SizesAsPeopleWriteThem) {
  for (const char* typed :
       {"1920x1080", "1920X1080", "1080p", "1920 x 1080", "1920*1080", "1920\303\2271080"}) {
    EXPECT_EQ(parse_size(typed), (Extent{1920, 1080, 1})) << typed;
  }
  EXPECT_EQ(parse_size("4K"), (Extent{3840, 2160, 1}));
  EXPECT_EQ(parse_size("256x128x64"), (Extent{256, 128, 64}));
  EXPECT_EQ(parse_size("256^3"), (Extent{256, 256, 256}));
  EXPECT_EQ(parse_size("65536x1"), (Extent{65536, 1, 1}));
}

TEST(CommandLine, BadInputIsNamedWithItsRemedy) {
  for (const auto& [line, expected] : std::vector<std::pair<const char*, const char*>>{
           {"rnu", "unknown command 'rnu'. Did you mean 'run'? Choices: advise, doctor, formats, list, run"},
           {"--suite quick", "a command belongs before '--suite'"},
           {"run --fromat rgba8", "unknown flag '--fromat'. Did you mean '--format'? Choices: --suite"},
           {"run --inflight=2", "Did you mean '--in-flight'?"},
           {"doctor --size 4k", "unknown flag '--size'"},
           {"run quick", "'quick' follows no flag"},
           {"run --format rgab8", "--format: unknown format 'rgab8'. Did you mean 'rgba8'? Choices: r8,"},
           {"run --format rgba", "Did you mean 'rgba8'?"},
           {"run --format rgb16f", "unknown format 'rgb16f'. Choices"},
           {"run --format rgba32", "Write rgba8 for 4 bytes"},
           {"run --route vulcan", "Did you mean 'vulkan'?"},
           {"run --route timeline", "Did you mean 'vulkan/timeline'?"},
           {"run --workload zzzzzz", "'zzzzzz'. Choices: "},
           {"run --suite ful", "Did you mean 'full'?"},
           {"run --size 1.5", "'1.5' is no size"},
           {"run --size 5GB", "up to 4e9 elements or bytes"},
           {"run --size 65537x1", "'65537' is not a whole number from 1 to 65536"},
           {"run --size 0x10", "'0' is not"},
           {"run --size ,", "the value is empty"},
           {"run --count 65537", "--count: '65537'"},
           {"run --count -1", "--count: '-1'"},
           {"run --batch 4294967297", "--batch: '4294967297'"},
           {"run --levels 18", "from 1 to 17"},
           {"run --rounds 0", "--rounds: '0'"},
           {"run --rounds 1 --rounds 2", "--rounds"},
           {"run --rounds", "--rounds"},
           {"run --timeout nan", "--timeout: 'nan'"},
           {"run --max-time 1e999", "--max-time: '1e999'"},
           {"run --max-time 0,5", "such as 0.5"},
           {"run --min-time 2 --max-time 1", "--min-time 2 is above --max-time 1"},
           {"run --resume", "--resume needs --out"},
           {"run --out --resume", "--out: it needs a value"},
           {"run --plan missing.json", "--plan: missing.json: cannot read it"}}) {
    EXPECT_MENTIONS(refusal([typed = line] { std::ignore = parse(typed); }), expected);
  }
}

TEST(CommandLine, ReadsSettings) {
  const Options options = parse("run --rounds 3 --min-time 20ms --max-time=0.5s --timeout 9 --device 1");
  EXPECT_EQ(
      std::tuple(*options.rounds, *options.min_time, *options.max_time, *options.timeout, *options.device),
      std::tuple(3U, 0.02, 0.5, 9.0, 1U));
}

TEST(CommandLine, ListsMayHaveSpacesAndRepeatedFlags) {
  EXPECT_EQ(parse("list --format rgba8, r8 --format r32f,RGBA8").selection.axes.at("format"),
            (AxisValues{"rgba8", "r8", "r32f"}));
  EXPECT_EQ(parse("list --workload all").selection.axes.at("workload").size(), workloads().size());
}

TEST(CommandLine, TheRecordKeepsNoFolder) {
  EXPECT_EQ(parse("run --out /home/someone/a.json --route gl/staged").recorded,
            (Lines{"interopbench", "run", "--out", "a.json", "--route", "gl/staged"}));
  EXPECT_EQ(parse("run --out=/home/someone/a.json").recorded.back(), "--out=a.json");
}

TEST(CommandLine, EveryHelpHasExamples) {
  for (const char* line :
       {"--help", "help run", "run --help", "list -h", "doctor --help", "formats --help"}) {
    EXPECT_MENTIONS(parse(line, "gl").text, "Examples:\n  interopbench-gl ");
  }
  EXPECT_MENTIONS(parse("run --help").text, "kernel-copy");
}

TEST(CommandLine, HelpAndVersionComeBeforeBadValues) {
  EXPECT_MENTIONS(parse("run --format nonsense --help").text, "--format LIST");
  EXPECT_MENTIONS(parse("--version").text, "interopbench 1.");
  EXPECT_EQ(parse("RUN --out list").command, Command::run);
  EXPECT_MENTIONS(refusal([] { parse("help rnu"); }), "Did you mean 'run'?");
  EXPECT_EQ(parse("list --window=false").selection.axes.at("window"), AxisValues{false});
}

TEST(Catalog, WorkloadsListOnlyAxesThatExistAndHelpHasThemAll) {
  for (const WorkloadInfo& workload : workloads()) {
    for (const std::string_view axis : workload.axes) EXPECT_NE(axis_named(axis).unlisted, Unlisted::varied);
  }
  for (const Axis& axis : axes())
    EXPECT_MENTIONS(parse("run --help").text, "\n  --" + std::string(axis.name));
  EXPECT_THROW(std::ignore = route_named("gl/magic"), std::logic_error);
  EXPECT_THROW(std::ignore = backend_named("d3d12"), std::logic_error);
}

TEST(Catalog, ATaskIsTheIdWithoutTheApproach) {
  const Case spec = parse_case_id(
      "produce/memcpy/gl/register/cube/r8/8x8x6/count=2/in-flight=3/batch=4/access=none/levels=2");
  EXPECT_EQ(task_id(spec), "produce/cube/r8/8x8x6/count=2/levels=2");
  EXPECT_EQ(approach_text(spec), "memcpy in-flight=3 batch=4 access=none");
  EXPECT_EQ(case_id(untuned(spec)), "produce/memcpy/gl/register/cube/r8/8x8x6/count=2/levels=2");
}

TEST(Selection, AxesLeftOutAreAllRoutesAndMethodsOfProduce) {
  const std::vector<Case> specs = cases("--format r8");
  EXPECT_EQ(specs.size(), routes.size() * workload_named("produce").methods.size());
  EXPECT_TRUE(contains(ids(specs), "produce/surface/gl/register/texture2d/r8/1920x1080"));
}

TEST(Selection, AMethodIsSkippedWhereItDoesNotBelongAndRefusedWhereItNeverDoes) {
  EXPECT_EQ(
      ids(cases("--workload produce,copy --method surface,device-to-device --route gl/staged --size 8x8")),
      (Lines{"produce/surface/gl/staged/texture2d/rgba8/8x8",
             "copy/device-to-device/gl/staged/texture2d/rgba8/8x8"}));
  EXPECT_MENTIONS(refusal([] { cases("--method device-to-device"); }),
                  "belongs to the workload copy, not to produce");
}

TEST(Selection, AxesThatAWorkloadLacksAreDropped) {
  EXPECT_EQ(
      ids(cases("--workload produce,copy --method memcpy --route gl/staged --size 8x8,8x8 --region all,row "
                "--window")),
      (Lines{"produce/memcpy/gl/staged/texture2d/rgba8/8x8", "copy/memcpy/gl/staged/texture2d/rgba8/8x8",
             "copy/memcpy/gl/staged/texture2d/rgba8/8x8/region=row"}));
}

TEST(Selection, ACubeHasSixFaces) {
  EXPECT_EQ(cases("--resource cube --size 32x32").front().size, (Extent{32, 32, 6}));
  EXPECT_EQ(cases("--resource cube").front().size.depth, 6U);
}

TEST(Selection, AxesFilterASuite) {
  std::vector<Case> copies = full_suite({true});
  std::erase_if(copies, [](const Case& spec) { return spec.workload != "copy"; });
  EXPECT_EQ(ids(cases("--suite full --workload copy")), ids(copies));
  EXPECT_MENTIONS(refusal([] { cases("--suite full --size 3x5"); }), "the axes only filter");
  EXPECT_EQ(select_cases({}, {}), quick_suite({false}));
}

/// The report's table of the APIs has a row for each workload, and one for a frame with work.
TEST(Selection, EachSuiteRunsEachOfItsWorkloadsAlikeOnEveryApi) {
  for (const std::vector<Case>& suite : {quick_suite({true, true}), full_suite({true, true})}) {
    const auto is_on_all = [&suite](Case spec) {
      return spec == untuned(spec) && std::all_of(routes.begin(), routes.end(), [&](const RouteInfo& route) {
               spec.route = route.name;
               return !route.is_usual || !route.is_for_this_system() || contains(suite, spec);
             });
    };
    for (const Case& spec : suite) {
      const auto is_row = [&](const Case& it) { return it.workload == spec.workload && is_on_all(it); };
      EXPECT_TRUE(std::any_of(suite.begin(), suite.end(), is_row)) << spec.workload;
    }
    const auto is_loaded_row = [&](const Case& it) { return it.cuda_ms > 0 && is_on_all(it); };
    EXPECT_TRUE(std::any_of(suite.begin(), suite.end(), is_loaded_row));
  }
}

TEST(Selection, ABackendKeepsItsOwnRoutes) {
  EXPECT_EQ(cases("--method surface --route vulkan,gl/staged", "gl").size(), 1U);
  EXPECT_MENTIONS(refusal([] { cases("--route vulkan", "gl"); }), "has only the gl routes");
}

TEST(Selection, LimitsAreRefused) {
  EXPECT_MENTIONS(refusal([] { cases("--count 300 --batch 300"); }), "limit of 65536 surfaces");
  const std::string ten = "1,2,3,4,5,6,7,8,9,10";
  EXPECT_MENTIONS(
      refusal([&] { cases("--format all --count " + ten + " --batch " + ten + " --levels " + ten); }),
      "the limit is 100000");
}

TEST(Plan, TakesValuesListsAndComments) {
  EXPECT_EQ(ids(parse_plan(R"([ // Mine.
    {"Method": "surface", "route": "gl/staged", "size": ["8x8", "4k"], "in_flight": 2.0}, /* And: */
    {"workload": "display", "method": "upload", "route": "vk/staged", "size": "8x8", "window": true}])")
                    .cases),
            (Lines{"produce/surface/gl/staged/texture2d/rgba8/8x8/in-flight=2",
                   "produce/surface/gl/staged/texture2d/rgba8/3840x2160/in-flight=2",
                   "display/upload/vulkan/staged/texture2d/rgba8/8x8/window"}));
}

TEST(Plan, MistakesAreNamedWithTheirLine) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, const char*>>{
           {"{\n\"fromat\": \"r8\"}", "line 2: unknown key 'fromat'. Did you mean 'format'?"},
           {"{\"in-flight\": 1,\n\n\"in_flight\": 2}", "line 3: the key 'in_flight' is repeated"},
           {"{\n\"count\": 0\n}", "line 2: \"count\": '0' is not"},
           {R"({"count": 1.5})", "'1.5' is not"},
           {R"({"count": 1e999})", "number overflow"},
           {R"({"size": [1920, 1080]})", "'1920' is no size"},
           {R"({"size": []})", "the value is empty"},
           {R"({"size": null})", "null is no value"},
           {R"({"size": {"width": 1}})", "nested too deep"},
           {std::string(100'000, '['), "nested too deep"},
           {"\"copy\"", "where an object"},
           {"[]", "no cases"},
           {"", "not valid JSON"},
           {"{}\n{}", "line 2: not valid JSON"}}) {
    EXPECT_MENTIONS(refusal([plan = text] { std::ignore = parse_plan(plan); }), expected);
  }
}

TEST(Plan, ReadsWhatEditorsSave) {
  const std::string text = "{\r\n\"format\": \"r8\"\r\n}\r\n";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : text) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  const Scratch scratch;
  for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, little, big}) {
    EXPECT_EQ(read_plan(scratch.write("plan.json", bytes)).cases, cases("--format r8"));
  }
  const auto refusal_of = [&](const std::string& bytes) {
    return refusal([&] { std::ignore = read_plan(scratch.write("plan.json", bytes)); });
  };
  EXPECT_MENTIONS(refusal_of(little + "x"), "save it as UTF-8");
  EXPECT_MENTIONS(refusal_of(text + '\0' + "more"), "save it as UTF-8");
  EXPECT_MENTIONS(refusal_of(text + std::string(1 << 20, ' ')), "limit of 1 MB");
}

}  // namespace
}  // namespace interopbench::harness
