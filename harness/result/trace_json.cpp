#include "result/trace_json.hpp"

#include "result/json.hpp"
#include "result/version.hpp"
#include "support/terminal.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {

std::vector<Trace> traces_of(const Result& result) {
  std::vector<Trace> traces;
  for (const CaseResult& record : result.cases) {
    if (!record.outcome.trace.empty()) traces.push_back({case_id(record.spec), record.outcome.trace});
  }
  return traces;
}

std::string trace_json(const std::vector<Trace>& traces, const std::string& compute) {
  std::vector<std::string> events;
  const auto add_name = [&events](std::string_view of, std::size_t process, std::size_t thread,
                                  const std::string& name) {
    events.push_back(fmt::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":{}}}}})",
                                 of, process, thread, json_text(name)));
  };
  std::size_t process = 0;
  for (const Trace& trace : traces) {
    add_name("process", ++process, 0, trace.name);
    std::map<std::string, std::size_t> threads;
    for (const TraceSlice& slice : trace.slices) {
      // Perfetto takes a thread's number for one of the whole system's.
      const auto [thread, is_new] =
          threads.try_emplace(slice.track, 1'000'000 + 10 * process + threads.size());
      if (is_new) add_name("thread", process, thread->second, slice.track);
      events.push_back(fmt::format(R"({{"ph":"X","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}})",
                                   json_text(slice.name), process, thread->second, slice.begin_us,
                                   slice.duration_us));
    }
  }
  return fmt::format(
      "{{\"otherData\": {{\"interopbench\": {}, \"compute\": {}}}, \"traceEvents\": [\n{}\n]}}\n",
      json_text(std::string(tool_version)), json_text(compute), join(events, ",\n"));
}

void write_trace(OutputFile& file, const std::vector<Trace>& traces, const std::string& compute) {
  if (traces.empty()) print_message("warning: no frame was traced.\n");
  file.write(trace_json(traces, compute));
  print_message(file.whereabouts("trace") + ". Open it at https://ui.perfetto.dev\n");
}

void check_is_trace(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  if (!json.contains("traceEvents") || !json.contains("otherData") ||
      !json["otherData"].contains("interopbench"))
    throw UsageError("it is not a trace of interopbench");
}

}  // namespace interopbench::harness
