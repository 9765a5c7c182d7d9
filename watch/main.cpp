#include <limits>

#include "catalog/routes.hpp"
#include "catalog/values.hpp"
#include "cli/commands/measurement.hpp"
#include "cli/input/help.hpp"
#include "result/exit_status.hpp"
#include "result/trace_json.hpp"
#include "support/terminal.hpp"
#include "support/usage_error.hpp"
#include "watch/analysis/analysis.hpp"
#include "watch/session.hpp"
#include "watch/summary.hpp"

namespace interopbench::harness {
namespace {

// As shells have them.
constexpr int exit_cannot_run = 126;
constexpr int exit_not_found = 127;

/// Empty where nothing stands in the way.
std::string why_untraced(const std::filesystem::path& tracer) {
  if (tracer.empty())
    return "This build has no tracer, which needs the CUDA toolkit with CUPTI. Install the toolkit's cupti "
           "package, and build again.";
  if (!platform::variable("CUDA_INJECTION64_PATH").value_or("").empty())
    return "Another profiler holds CUDA: CUDA_INJECTION64_PATH is set already. Run watch without it.";
  return "";
}

/// Asked after the recording, so that it neither delays the program nor disturbs its frames.
SystemInfo describe_system(const Installation& installation, const watch::Observer& observer,
                           bool has_ended) {
  // The user is waiting for the summary. Asking makes no context, and so waits for no kernel.
  constexpr double patience_seconds = 5;
  Supervisor supervisor(installation, patience_seconds);
  supervisor.find_gpu(0, names_of(routes));
  SystemInfo system = supervisor.system();
  const watch::Observer::Process* process = observer.main_process();
  if (process != nullptr && !process->devices.empty() &&
      *process->devices.begin() < system.cuda.devices.size())
    system.device = system.cuda.devices[*process->devices.begin()];
  if (!has_ended) system.nvml.processes.reset();  // It may count the program itself.
  return system;
}

/// A Python program is named by its script or module.
std::string program_name(const std::vector<std::string>& command) {
  const auto base_name = [](const std::string& word) {
    return platform::to_text(platform::to_path(word).filename());
  };
  std::string first = base_name(command.front());
  for (auto word = command.begin() + 1;
       first.starts_with("python") && word < command.end() && *word != "-c" && *word != "-"; ++word) {
    if (*word == "-W" || *word == "-X") {
      ++word;
    } else if (!word->starts_with('-')) {
      return base_name(*word);
    }
  }
  return first;
}

/// The run cannot be had again, so a working folder that cannot be written must not lose it.
OutputFile& result_file(OutputFiles& files) {
  try {
    return files.result("interopbench-watch");
  } catch (const UsageError&) {
    return files.result(platform::to_text(std::filesystem::temp_directory_path() / "interopbench-watch"));
  }
}

void report(watch::WatchResult& result, const watch::Observer& observer, OutputFiles& files) {
  print_message(watch_text(result));
  const watch::Observer::Process* process = observer.main_process();
  if (process == nullptr && !files.out) return;
  OutputFile& out = result_file(files);
  const auto advise = [](const std::string& file) {
    return std::vector<std::string>{"interopbench", "advise", "--like",
                                    file.starts_with('-') ? "./" + file : file};
  };
  // The file names no folder.
  if (result.frame) result.advise = advise(platform::to_text(platform::to_path(out.name()).filename()));
  out.write(watch::watch_json(result));
  print_message(out.whereabouts("result") + "\n");
  if (result.frame)
    print_message(fmt::format("\nTo measure what each change would save in this frame:\n  {}\n",
                              shell_command(advise(out.name()))));
  if (!files.trace) return;
  std::vector<Trace> traces;
  if (process != nullptr && !process->frames.trace().empty())
    traces.push_back({result.program, process->frames.trace()});
  write_trace(*files.trace, traces, result.environment.compute);
}

/// So that no script takes an earlier file for this run's.
void record_failed_start(const std::string& program, OutputFiles& files, const std::string& problem) {
  watch::WatchResult result;
  result.tool = {tool_version, tool_commit};
  result.started = utc_now("{:%Y-%m-%dT%H:%M:%SZ}");
  result.environment = describe_environment({platform::describe_host()});
  result.program = program;
  result.problem = problem;
  result.summary = summary_sentences(result);
  if (files.out) files.out->write(watch::watch_json(result));
  if (files.trace) files.trace->write(trace_json({}, result.environment.compute));
}

int watch_program(const std::vector<std::string>& words) {
  Options options;
  double seconds = std::numeric_limits<double>::infinity();
  std::vector<std::string> command;
  const Flags flags{
      {"seconds", "SECONDS",
       "End the recording then, and report while the program runs on. Default: at its end",
       [&](const std::string& typed) { seconds = parse_seconds(typed); }},
      path_flag("out", "The result file. Default: interopbench-watch-DATE-TIME.json", options.out),
      path_flag("trace", "The last frames on CPU, CUDA and graphics tracks, for Perfetto", options.trace)};
  if (!parse_flags(flags, words, &command)) {
    print_result(command_help("interopbench", row_named(commands, "watch"), flags));
    return exit_done;
  }
  if (command.empty())
    throw UsageError("watch needs a program to run, as in 'interopbench watch -- ./viewer'");
  const std::string program = program_name(command);
  const Installation installation{platform::own_executable().parent_path() / "interopbench", ""};
  std::optional<OutputFiles> files(std::in_place, options, watch::watch_kind);
  const std::filesystem::path tracer = watch::find_tracer(installation.own_program.parent_path());
  const std::string obstacle = why_untraced(tracer);
  if (!obstacle.empty()) print_message(paragraph("interopbench: the program runs unwatched. " + obstacle));
  const std::string started = utc_now("{:%Y-%m-%dT%H:%M:%SZ}");
  const std::chrono::duration<double, std::micro> started_us =
      std::chrono::steady_clock::now().time_since_epoch();
  std::optional<watch::Session> session;
  try {
    session.emplace(command, obstacle.empty() ? tracer : "");
  } catch (const std::system_error& error) {
    print_message(
        fmt::format("interopbench: {} cannot start: {}\n", quote(command.front()), error.code().message()));
    record_failed_start(program, *files, "The program could not start: " + error.code().message() + ".");
    return error.code() == std::errc::no_such_file_or_directory ? exit_not_found : exit_cannot_run;
  }

  // From here on, no fault of ours may change what the program's caller sees.
  try {
    watch::Observer observer;
    session->record(seconds, [&observer](const tracer::Event& event) {
      const auto* refusal = std::get_if<tracer::NotStarted>(&event.payload);
      if (refusal != nullptr && !observer.obstacle())
        print_message(
            paragraph("interopbench: the program runs unwatched. " + watch::obstacle_text(*refusal)));
      observer.add(event);
    });
    observer.finish();
    SystemInfo system = describe_system(installation, observer, session->has_ended());
    if (program == "vglrun") system.variables["VGL_ISACTIVE"] = "1";
    watch::WatchResult result = watch::analyse(observer, system, started_us.count());
    if (!obstacle.empty()) result.problem = obstacle;
    if (session->lost_events() > 0)
      result.notes.push_back(fmt::format("{} came too fast to be kept, so the counts may be low.",
                                         counted(session->lost_events(), "event")));
    result.problem = without_folders(result.problem);
    result.tool = {tool_version, tool_commit};
    result.started = started;
    result.environment = describe_environment(system);
    result.program = program;
    result.ending = session->ending();
    result.summary = summary_sentences(result);
    report(result, observer, *files);
  } catch (const std::exception& error) {
    print_message(fmt::format("interopbench: {}\n", error.what()));
  }
  files.reset();
  const int status = session->wait();
  session->share_its_fate();
  return status;
}

}  // namespace
}  // namespace interopbench::harness

int main(int argc, char** argv) {
  using namespace interopbench::harness;
  try {
    return watch_program({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    print_message(std::string("interopbench: ") + error.what() + "\n");
    return exit_bad_usage;
  }
}
