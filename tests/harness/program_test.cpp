#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "fake_worker.hpp"
#include "result/result_file.hpp"
#include "support.hpp"

namespace interopbench::harness {
namespace {

namespace fs = std::filesystem;

/// The real front program, with fake backends beside it.
class Program : public testing::Test {
 protected:
  Program() {
    scratch.install("interopbench", "interopbench");
    scratch.install_fake_backends();
  }

  pid_t start_shell(const std::string& command) {
    Lines words{"sh", "-c", "cd \"$0\" && { " + command + "; } >stdout 2>stderr", (scratch / ".").string()};
    std::array<char*, 5> argv{words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
    pid_t process = 0;
    if (::posix_spawnp(&process, "sh", nullptr, nullptr, argv.data(), environ) != 0) {
      throw std::runtime_error("cannot start sh");
    }
    return process;
  }

  int finish(pid_t process) {
    int status = 0;
    ::waitpid(process, &status, 0);
    out = scratch.read("stdout");
    err = scratch.read("stderr");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

  int shell(const std::string& command) { return finish(start_shell(command)); }
  int run(const std::string& flags) { return shell("./interopbench " + flags); }

  static std::string widths(std::initializer_list<std::uint32_t> values) {
    std::string flags = " --method surface --route gl/register --out r.json --size ";
    for (const std::uint32_t width : values) flags += std::to_string(width) + "x1,";
    return flags;
  }

  /// The deadline only keeps a broken program from hanging the test.
  template <class Condition>
  static bool eventually(Condition condition) {
    for (const Stopwatch waited; waited.seconds() < 120;
         std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
      if (condition()) return true;
    }
    return false;
  }

  [[nodiscard]] bool a_worker_lives() const {
    std::error_code gone;
    return std::any_of(fs::directory_iterator("/proc"), {}, [&](const fs::directory_entry& process) {
      return fs::equivalent(process.path() / "exe", scratch / "interopbench-gl", gone);
    });
  }

  [[nodiscard]] Result result() const { return load_result(scratch / "r.json"); }

  /// Stops a run of three rounds in its second, in which the first case has finished and the second hangs.
  int interrupt(int signal) {
    scratch.write("script", "hold");
    const pid_t process = start_shell("exec ./interopbench run --rounds 3 --timeout 250" +
                                      widths({100, fake::hangs_in_second_round}));
    EXPECT_TRUE(eventually([&] { return !scratch.calls("hang").empty(); }));
    EXPECT_TRUE(a_worker_lives());
    // A killed run has only what it saved by itself while it waited.
    EXPECT_TRUE(signal != SIGKILL || eventually([&] { return result().cases.at(0).rounds == 2; }));
    ::kill(process, signal);
    const int status = finish(process);
    scratch.write("script", "");
    scratch.write("calls", "");
    return status;
  }

  Scratch scratch;
  std::string out;
  std::string err;
};

class Signalled : public Program, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(, Signalled, testing::Values(SIGINT, SIGTERM, SIGKILL));

TEST_P(Signalled, KeepsFinishedRoundsLeavesNoWorkerAndResumes) {
  EXPECT_EQ(interrupt(GetParam()), 128 + GetParam());
  EXPECT_TRUE(eventually([&] { return !a_worker_lives(); }));
  const Result stopped = result();
  EXPECT_FALSE(stopped.complete);
  EXPECT_EQ(stopped.cases.at(0).rounds, 2U);
  EXPECT_EQ(stopped.cases.at(1).rounds, 1U);

  ASSERT_EQ(run("run --resume --out r.json"), 0) << err;
  EXPECT_EQ(scratch.calls("measure").size(), 3U);
  EXPECT_EQ(scratch.calls("verify"), Lines{});
  EXPECT_TRUE(result().complete);
  for (const CaseResult& record : result().cases) EXPECT_EQ(record.metric("frame_us")->rounds.size(), 3U);
}

TEST_F(Program, ResumeRefusesAnotherEnvironmentAndKeepsTheFile) {
  interrupt(SIGINT);
  EXPECT_MENTIONS(err, "interopbench run --resume --out r.json");
  const std::string before = scratch.read("r.json");
  for (const auto& [script, change] :
       {std::pair("new-driver", "driver: '580.1', now '590.1'"),
        std::pair("new-gl", "gl driver: '1', now '2'"),
        std::pair("interopbench-gl-lacks-library", "gl adapter: 'Fake GPU', now 'none"),
        std::pair("no-gpu", "compute: 'cuda', now 'cpu'")}) {
    scratch.write("script", script);
    EXPECT_EQ(run("run --resume --route gl,vulkan --out r.json"), 2);
    EXPECT_MENTIONS(err, change);
  }
  scratch.write("script", "");
  EXPECT_EQ(run("run --resume --out r.json --max-time 3"), 2);
  EXPECT_EQ(scratch.read("r.json"), before);
}

TEST_F(Program, ResumeRunsCasesThatNeverBeganButNotThoseWithWrongData) {
  ASSERT_EQ(run("run --rounds 2" + widths({fake::wrong_in_second_round})), 1);
  EXPECT_OMITS(err, "--resume");
  Result stopped = result();
  stopped.cases.push_back({case_of_width(100)});
  scratch.write("r.json", ResultFormatter().format(stopped));
  EXPECT_MENTIONS(scratch.read("r.json"), "\"not_run\"");
  scratch.write("calls", "");
  EXPECT_EQ(run("run --resume --out r.json"), 1);
  EXPECT_EQ(scratch.calls("measure"), Lines{"measure " + case_id(case_of_width(100))});
  EXPECT_OMITS(scratch.read("r.json"), "\"not_run\"");
}

TEST_F(Program, AKilledWorkerKeepsTheGoodRoundsForAnotherTry) {
  scratch.write("script", "hold");
  ASSERT_EQ(run("run" + widths({fake::crashes_in_third_round})), 1);
  EXPECT_TRUE(result().cases.at(0).metrics.empty());
  EXPECT_MENTIONS(err, "To measure the rest");
  scratch.write("script", "");
  scratch.write("calls", "");
  ASSERT_EQ(run("run --resume --out r.json"), 0) << err;
  EXPECT_EQ(scratch.calls("measure").size(), 3U);
  EXPECT_EQ(result().cases.at(0).time()->rounds.size(), 5U);
  EXPECT_MENTIONS(out, "a round ended as error before the run was resumed");
}

TEST_F(Program, DisturbedCasesAreNamedUnrankedAndMeasuredAgainOnResume) {
  scratch.write("script", "hold");
  ASSERT_EQ(run("run" + widths({fake::always_disturbed})), 0);
  EXPECT_MENTIONS(out, "kept the GPU busy");
  EXPECT_MENTIONS(out, "  -  gl/register");
  scratch.write("script", "");
  ASSERT_EQ(run("run --resume --out r.json"), 0);
  EXPECT_MENTIONS(out, "  1  gl/register");
  EXPECT_EQ(result().cases.at(0).time()->max, fake::always_disturbed + 1);
}

TEST_F(Program, AResumeThatAddsCasesRecordsBothCommands) {
  ASSERT_EQ(run("run" + widths({100})), 0);
  ASSERT_EQ(run("run --resume --out r.json"), 0);
  EXPECT_TRUE(result().resumed_from.empty());
  ASSERT_EQ(run("run --resume" + widths({101})), 0);
  EXPECT_EQ(result().command.back(), "101x1,");
  EXPECT_EQ(result().resumed_from.at(0).command.back(), "100x1,");
  EXPECT_FALSE(fs::exists(scratch / "r.json.old-1"));
}

TEST_F(Program, NoRunCostsAnEarlierResult) {
  ASSERT_EQ(run("run" + widths({100})), 0);
  const std::string first = scratch.read("r.json");
  const pid_t process = start_shell("exec ./interopbench run" + widths({fake::hangs}));
  EXPECT_TRUE(eventually([&] { return !scratch.calls("hang").empty(); }));
  ::kill(process, SIGINT);
  EXPECT_EQ(finish(process), 130);
  EXPECT_MENTIONS(err, "the earlier one beside it in r.json.old-1");
  EXPECT_EQ(scratch.read("r.json.old-1"), first);
  EXPECT_FALSE(result().complete);
  ASSERT_EQ(run("run" + widths({101})), 0);
  EXPECT_EQ(load_result(scratch / "r.json.old-2").cases.at(0).spec, case_of_width(fake::hangs));
}

TEST_F(Program, ARunThatMeasuresNothingSaysSoInItsFile) {
  for (const auto& [flags, status, cause] :
       {std::tuple("run" + widths({100}), 3, "NVIDIA driver"),
        {"run --device 1" + widths({100}), 2, "there is no CUDA device 1"},
        {"advise --today gl/register --out r.json", 3, "NVIDIA driver"},
        {"run --plan base.json --out r.json", 3, "NVIDIA driver"}}) {
    scratch.write("script", "");
    ASSERT_EQ(run("run --device 1" + widths({100})), 0);
    const std::string yesterdays = scratch.read("r.json");
    scratch.write("base.json", yesterdays);
    scratch.write("script", "no-gpu");
    EXPECT_EQ(run(flags), status) << flags;
    EXPECT_MENTIONS(scratch.read("r.json"), cause);
    EXPECT_OMITS(scratch.read("r.json"), "\"ok\"");
    shell("cat $(ls -v r.json.old-* | tail -1)");
    EXPECT_EQ(out, yesterdays);
  }
}

TEST_F(Program, APlanKeepsItsDeviceWhereThatExistsAndItsLimits) {
  ASSERT_EQ(run("run --device 1" + widths({100})), 0);
  ASSERT_EQ(run("run --plan r.json --out r.json"), 0);
  EXPECT_EQ(result().environment.gpu.name, "Second GPU");
  const std::string text = scratch.read("r.json");
  scratch.write("plan.json", replace_all(text, "\"device\":1", "\"device\":5"));
  ASSERT_EQ(run("run --plan plan.json --out r.json"), 0);
  EXPECT_MENTIONS(err, "the plan is from CUDA device 5");
  scratch.write("plan.json", replace_all(text, "\"max_time\":0.15", "\"max_time\":1e7"));
  EXPECT_EQ(run("run --plan plan.json"), 2);
  EXPECT_MENTIONS(err, "86400 s");
}

TEST_F(Program, NoFileOfAnyoneElsesIsDeletedOrReplaced) {
  scratch.write("conda.lock", "mine");
  ASSERT_EQ(run("run --route gl/register --method surface --out conda"), 0);
  EXPECT_EQ(scratch.read("conda.lock"), "mine");
  ASSERT_EQ(run("run --route gl/register --method surface --out $PWD/q.lock --trace q"), 0);
  EXPECT_EQ(load_result(scratch / "q.lock").command.at(7), "q.lock");

  OutputFile file(scratch / "late.json", result_kind);
  for (const char* name : {"late.json.old-1", "late.json.old-2"}) {
    scratch.write("late.json", name);
    for (const char* text : {"ours", "ours again"}) file.write(text);
    EXPECT_EQ(scratch.read(name), name);
  }
  EXPECT_FALSE(fs::exists(scratch / "late.json.old-3"));
}

TEST_F(Program, AdviceOnABusyMachineComesWithACautionOrNotAtAll) {
  const std::string advise = "advise --today gl/register --cuda-ms 4 --out r.json";
  scratch.write("script", "frames busy");
  EXPECT_EQ(run(advise), 0);
  EXPECT_LT(err.find("This machine is busy"), err.find("round 2 of 3"));
  EXPECT_MENTIONS(out, "Caution: other programs kept the CPU");
  EXPECT_MENTIONS(out, "wait=cpu saves 0.40 ms");

  scratch.write("script", "frames busy jittery");
  EXPECT_EQ(run(advise), 3);
  EXPECT_MENTIONS(out, "too noisy");
  EXPECT_OMITS(out, "Keep what you have");
}

TEST_F(Program, AdviceAddsRoundsWhereOneSlowRoundHidesASaving) {
  scratch.write("script", "frames one-slow-round");
  EXPECT_EQ(run("advise --today gl/register --cuda-ms 4 --out r.json"), 0);
  EXPECT_GT(result().cases.front().rounds, 3U);
  EXPECT_MENTIONS(out, "wait=cpu saves 0.40 ms");
  EXPECT_OMITS(out, "Caution");
}

TEST_F(Program, ALinkToAFileThatIsNotThereYetStaysALink) {
  fs::create_directory(scratch / "disk");
  fs::create_symlink("second.json", scratch / "r.json");
  fs::create_symlink("disk/kept.json", scratch / "second.json");
  ASSERT_EQ(run("run" + widths({100})), 0) << err;
  EXPECT_TRUE(fs::is_symlink(scratch / "r.json"));
  EXPECT_EQ(load_result(scratch / "disk/kept.json").cases.at(0).spec, case_of_width(100));
}

TEST_F(Program, ASecondWriterIsRefusedAndAKilledOneBlocksNobody) {
  const pid_t process = start_shell("exec ./interopbench run --trace t.json" + widths({fake::hangs}));
  EXPECT_TRUE(eventually([&] { return !scratch.calls("hang").empty(); }));
  fs::create_symlink("r.json", scratch / "link.json");
  for (const char* flags :
       {"run --out r.json", "run --resume --out r.json", "advise --out link.json", "run --trace t.json"}) {
    EXPECT_EQ(run(flags), 2) << flags;
    EXPECT_MENTIONS(err, "another interopbench is writing it");
  }
  ::kill(process, SIGKILL);
  finish(process);
  EXPECT_EQ(run("run" + widths({100})), 0) << err;
}

TEST_F(Program, TheCommandToResumeCanBePasted) {
  for (const std::string name : {"a b'$(c).json", "-x.json", "new\nline\xff.json"}) {
    scratch.write("script", "hold");
    scratch.write("calls", "");
    scratch.write("name", name);
    ASSERT_EQ(run("run --method surface --route gl/register --size 19x1 \"--out=$(cat name)\""), 1) << err;
    const std::string lead = "To measure the rest: ";
    scratch.write("pasted", err.substr(err.find(lead) + lead.size()));
    EXPECT_EQ(shell("bash pasted"), 0) << err;
    EXPECT_TRUE(load_result(scratch / name).cases.at(0).ok());
  }
}

TEST_F(Program, AResultIsAPlanWithItsSettings) {
  ASSERT_EQ(run("run --rounds 2 --cuda-ms 1" + widths({100, 101})), 0);
  const Result baseline = result();
  ASSERT_EQ(run("run --plan r.json --out r.json"), 0) << err;
  EXPECT_EQ(result().settings.rounds, 2U);
  ASSERT_EQ(result().cases.size(), 2U);
  EXPECT_EQ(result().cases[1].spec, baseline.cases[1].spec);
}

TEST_F(Program, WhatWasAskedForAndIsNotMeasuredIsNamed) {
  scratch.write("plan.json", R"({"workload": "depth", "region": "row"})");
  for (const auto& [flags, words] :
       {std::pair("list --workload depth --direction from-surface", "--direction is ignored for depth"),
        {"run --rounds 1 --route gl/staged --window", "--window is ignored for produce"},
        {"list --workload produce,display --window", "--window is ignored for produce"},
        {"list --workload produce,tiles --method atlas", "No case has --workload produce"},
        {"list --suite quick --size 4k,5x5", "No case has --size 5x5"},
        {"list --plan plan.json", "In the plan: --region is ignored for depth"},
        {"formats --format r8+nv12 --resource cube", "No case has --format nv12"},
        {"run --rounds 1 --method surface --route gl/staged,d3d11/staged",
         "Not measured, for the reasons"}}) {
    EXPECT_EQ(run(flags), 0) << flags;
    EXPECT_MENTIONS(err, words);
  }
  EXPECT_EQ(run("list --workload copy --region row --route gl --size 8x8 --access default"), 0);
  EXPECT_EQ(err, "");
}

TEST_F(Program, ListWarnsOfAnAxisThatNoMachineTakesAndStillListsIt) {
  EXPECT_EQ(run("list --method surface --route vulkan/in-queue --wait cpu"), 0);
  EXPECT_EQ(out, "produce/surface/vulkan/in-queue/texture2d/rgba8/1920x1080/wait=cpu\n");
  EXPECT_MENTIONS(err, "warning: run will refuse produce/surface");
  EXPECT_EQ(run("list --method surface --route vulkan/timeline --wait cpu"), 0);
  EXPECT_EQ(err, "");
}

TEST_F(Program, OnlyDxvkRefusesADrawingLoad) {
  EXPECT_EQ(run("list --route d3d11/staged --method surface --graphics-ms 2"), 0);
  EXPECT_EQ(mentions(err, "leave out --graphics-ms"), !platform::is_windows) << err;
  EXPECT_EQ(run("list --route d3d11/staged --method surface --cuda-ms 2"), 0);
  EXPECT_EQ(err, "");
  EXPECT_EQ(run("list --route vulkan/staged --method surface --graphics-ms 2"), 0);
  EXPECT_EQ(err, "");
}

TEST_F(Program, DoctorSaysWhenOnlyWindowsWillNotShare) {
  scratch.write("script", "windows-on-mesa");
  EXPECT_EQ(shell("env -i DISPLAY=:0 __GLX_VENDOR_LIBRARY_NAME=mesa ./interopbench doctor"), 0);
  EXPECT_MENTIONS(out, "will not in a window of OpenGL");
  EXPECT_MENTIONS(out, "__GLX_VENDOR_LIBRARY_NAME");
  EXPECT_OMITS(out, "CUDA interop works here");
}

TEST_F(Program, ExitStatuses) {
  EXPECT_EQ(run("run" + widths({100})), 0);
  EXPECT_MENTIONS(out, "1 case: 1 ok");
  EXPECT_MENTIONS(err, "round 5 of 5: 80%");
  EXPECT_OMITS(err, "\r");
  EXPECT_EQ(run("run" + widths({100, fake::wrong_in_second_round})), 1);
  EXPECT_EQ(run("run --route d3d11 --out r.json"), 3);
  EXPECT_EQ(run("run --format rgba9"), 2);
  EXPECT_EQ(out, "");
  EXPECT_EQ(run("run --device 2"), 2);
  EXPECT_MENTIONS(err, "Choices: 0 (Fake GPU), 1 (Second GPU)");
  EXPECT_EQ(run("list >/dev/full"), 2);
}

TEST_F(Program, AbsurdFramesAreRefusedBeforeAnyWorkerStarts) {
  for (const auto& [flags, cause] : {std::pair("run --cuda-ms -1", "--cuda-ms"),
                                     {"run --graphics-ms nan", "--graphics-ms"},
                                     {"run --cuda-ms 1e9", "500"},
                                     {"run --hz fast", "--hz"},
                                     {"run --hz inf", "--hz"},
                                     {"run --wait spin", "gpu, cpu"},
                                     {"run --format rgba8+", "--format"},
                                     {"run --cuda-ms 400 --batch 8", "watchdog"},
                                     {"advise --cuda-ms 1,2", "one value"},
                                     {"advise --today gl/regster", "gl/register"},
                                     {"advise --workload copy", "whole frame"},
                                     {"run --out a.json --trace a.json", "same file"}}) {
    EXPECT_EQ(run(flags), 2) << flags;
    EXPECT_MENTIONS(err, cause);
  }
  EXPECT_EQ(scratch.calls("verify"), Lines{});
}

TEST_F(Program, ABadOutIsRefusedBeforeAnyWorkerStarts) {
  scratch.write("notes", "mine");
  for (const char* path : {"notes", "missing/r.json", "/dev/null", "absent.json --resume"}) {
    EXPECT_EQ(run(std::string("run --out ") + path), 2) << path;
  }
  EXPECT_EQ(scratch.calls(), Lines{});
  EXPECT_EQ(scratch.read("notes"), "mine");
}

TEST_F(Program, TheDefaultNameOverwritesNothing) {
  for (int i = 0; i < 3; ++i) ASSERT_EQ(run("run --rounds 1 --route gl/staged"), 0);
  EXPECT_MENTIONS(err, "The result is in interopbench-2");
  shell("ls interopbench-*.json | wc -l");
  EXPECT_EQ(out, "3\n");
}

TEST_F(Program, AFullDiskKeepsTheLastGoodFile) {
  // Six blocks of 512 bytes hold the file before its first case, and the summary.
  EXPECT_EQ(shell("ulimit -f 6; ./interopbench run --rounds 3" + widths({100, 101})), 2);
  EXPECT_MENTIONS(err, "cannot write");
  EXPECT_MENTIONS(out, "2 cases: 2 ok");
  EXPECT_FALSE(result().complete);
  EXPECT_NE(shell("ls *.tmp"), 0);
}

TEST_F(Program, DriverTextCannotSteerTheTerminal) {
  EXPECT_EQ(run("run" + widths({fake::refuses_with_escape_codes})), 3);
  EXPECT_MENTIONS(out, "?[2J?? bad");
  EXPECT_OMITS(out + err + scratch.read("r.json"), "\x1b");
}

TEST_F(Program, WithNoGpuTheSuiteIsSmallAndSaysSo) {
  scratch.write("script", "no-gpu");
  ASSERT_EQ(run("list"), 0);
  EXPECT_OMITS(out, "1920x1080");
  const std::string ids = out;
  ASSERT_EQ(run("run --rounds 1 --out r.json"), 0);
  EXPECT_MENTIONS(out, "NO CUDA");
  std::string measured;
  for (const CaseResult& record : result().cases) measured += case_id(record.spec) + "\n";
  EXPECT_EQ(measured, ids);
  EXPECT_EQ(run("doctor"), 3);
}

TEST_F(Program, DoctorAndRunGiveTheSameReason) {
  EXPECT_EQ(run("doctor"), 0);
  EXPECT_MENTIONS(out, "CUDA interop works here");
  scratch.write("script", "mesa");
  // The machine's own variables would change the diagnosis.
  EXPECT_EQ(shell("env -i ./interopbench run" + widths({100})), 3);
  const std::string reason = result().cases.at(0).outcome.reason;
  EXPECT_MENTIONS(reason, "CUDA error 999");
  EXPECT_EQ(shell("env -i ./interopbench doctor --json"), 3);
  EXPECT_MENTIONS(out, "\"reason\": \"" + reason + "\"");
  EXPECT_MENTIONS(out, "\"remedy\"");
}

TEST_F(Program, AMissingBackendIsUnavailable) {
  fs::remove(scratch / "interopbench-vulkan");
  EXPECT_EQ(run("run --rounds 1 --method surface --out r.json"), 0);
  EXPECT_MENTIONS(out, "interopbench-vulkan is not beside this program");
}

TEST_F(Program, FormatsAreFilteredAndTheFullSuiteRecordsThemAll) {
  ASSERT_EQ(run("formats --route gl/register --resource cube --format rgb8,d32f --json"), 0);
  const Result table = parse_result(out);
  ASSERT_EQ(table.formats.size(), 2U);
  EXPECT_EQ(table.formats[0].cuda_channels, 4);
  EXPECT_EQ(table.formats[1].status, Status::unsupported);
  EXPECT_TRUE(table.cases.empty());
  run("run --suite full --rounds 1 --workload copy --out r.json");
  EXPECT_TRUE(result().formats.empty());
  run("run --suite full --rounds 1 --out r.json");
  EXPECT_EQ(result().formats.size(), routes.size() * all_resources.size() * (all_formats().size() - 2));
}

TEST_F(Program, FilesFitTheSchemaAndNameNoFolder) {
  const std::string python = fs::exists("/usr/bin/python3") ? "/usr/bin/python3" : "python3";
  if (shell(python + " -c 'import jsonschema'") != 0) GTEST_SKIP() << "needs Python with jsonschema";
  fs::copy_file(platform::own_executable().parent_path() / "result.schema.json", scratch / "schema.json");
  const auto validate = [&] {
    return shell(python +
                 " -c 'import json, jsonschema; "
                 "jsonschema.validate(json.load(open(\"r.json\")), json.load(open(\"schema.json\")))'");
  };
  interrupt(SIGINT);
  EXPECT_EQ(validate(), 0) << err;
  run("formats --format r8,d32f --resource cube --json >r.json");
  EXPECT_EQ(validate(), 0) << err;
  scratch.write("script", "stand-in");
  run("run --method surface --size 100x1,13x1,14x1,16x1 --route gl/staged,d3d11 --out \"$PWD/r.json\"");
  EXPECT_EQ(validate(), 0) << err;
  EXPECT_EQ(result().environment.compute, "stand-in");
  const std::string text = scratch.read("r.json");
  EXPECT_OMITS(text, "interopbench-test-");
  scratch.write("r.json", replace_all(text, "\"status\":\"ok\"", "\"status\":\"error\""));
  EXPECT_NE(validate(), 0);
}

}  // namespace
}  // namespace interopbench::harness
