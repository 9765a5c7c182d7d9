#pragma once

#include <fstream>
#include <functional>

#include "watch/tracer/event.hpp"

/// A file of events: a header with their version, and then each one's process, thread, kind and payload.
namespace interopbench::tracer {

inline const std::string recording_header = "interopbench events " + std::to_string(event_version) + "\n";

inline void write_event(std::ostream& file, const Event& event) {
  const auto put = [&file](const auto& value) {
    file.write(reinterpret_cast<const char*>(&value), sizeof value);
  };
  put(event.process);
  put(static_cast<std::uint8_t>(event.thread));
  put(static_cast<std::uint8_t>(event.payload.index()));
  std::visit(put, event.payload);
}

inline void read_recording(std::istream& file, const std::function<void(const Event&)>& take) {
  static const auto blanks = []<std::size_t... kind>(std::index_sequence<kind...>) {
    return std::array{Payload(std::in_place_index<kind>)...};
  }(std::make_index_sequence<std::variant_size_v<Payload>>());
  const auto get = [&file](auto& value) {
    return !file.read(reinterpret_cast<char*>(&value), sizeof value).fail();
  };
  std::string header;
  if (std::getline(file, header); header + "\n" != recording_header)
    throw std::runtime_error("this recording is of other events: renew it as CONTRIBUTING.md says");
  std::array<std::uint8_t, 2> thread_and_kind{};
  for (Event event; get(event.process) && get(thread_and_kind); take(event)) {
    event.thread = thread_and_kind[0];
    event.payload = blanks.at(thread_and_kind[1]);
    if (!std::visit(get, event.payload)) throw std::runtime_error("this recording is cut short");
  }
}

}  // namespace interopbench::tracer
