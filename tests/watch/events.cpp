// interopbench_events record FILE PROGRAM... writes a watched program's events.
// interopbench_events judge FILE prints what `watch` makes of them, as JSON. `list` prints a line for each.

#include <fmt/format.h>

#include "recording.hpp"
#include "support/platform.hpp"
#include "watch/analysis/analysis.hpp"
#include "watch/session.hpp"
#include "watch/summary.hpp"

namespace interopbench::harness {
namespace {

int record(const std::string& path, const std::vector<std::string>& command) {
  watch::Session session(command, watch::find_tracer(platform::own_executable().parent_path()));
  std::ofstream file(path, std::ios::binary);
  file << tracer::recording_header;
  session.record(600, [&](const tracer::Event& event) { tracer::write_event(file, event); });
  return session.wait();
}

void print_event(const tracer::Event& event) {
  if (const auto* stamp = std::get_if<tracer::Stamped>(&event.payload))
    fmt::print("stamp {} {}\n", stamp->number, stamp->reading);
  if (const auto* submit = std::get_if<tracer::Submitted>(&event.payload))
    fmt::print("submit {} {}\n", submit->begin, submit->end);
  if (const auto* present = std::get_if<tracer::Presented>(&event.payload))
    fmt::print("present {} 0\n", present->window);
  if (const auto* transfer = std::get_if<tracer::Transferred>(&event.payload))
    fmt::print("transfer {} {}\n", transfer->bytes, transfer->pixel_buffer);
}

void judge(std::istream& file) {
  watch::Observer observer;
  tracer::read_recording(file, [&](const tracer::Event& event) { observer.add(event); });
  observer.finish();
  watch::WatchResult result = watch::analyse(observer, {}, 0);
  result.summary = summary_sentences(result);
  fmt::print("{}", watch::watch_json(result));
}

}  // namespace
}  // namespace interopbench::harness

int main(int argc, char** argv) try {
  using namespace interopbench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.at(0) == "record") return harness::record(words.at(1), {words.begin() + 2, words.end()});
  std::ifstream file(words.at(1), std::ios::binary);
  words.at(0) == "judge" ? harness::judge(file) : tracer::read_recording(file, harness::print_event);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
