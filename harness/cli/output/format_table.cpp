#include "cli/output/format_table.hpp"

#include "support/groups.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

template <class List, class Value>
std::size_t place_of(List& list, const Value& value) {
  add_once(list, value);
  return static_cast<std::size_t>(std::find(list.begin(), list.end(), value) - list.begin());
}

std::string cell(const FormatProbe& probe, std::vector<std::string>& notes) {
  if (probe.status != Status::ok) {
    const std::string_view word = probe.status == Status::unsupported ? "no" : name(probe.status);
    return fmt::format("{} [{}]", word, place_of(notes, probe.reason) + 1);
  }
  std::string layout = probe.cuda_layout.empty() ? "yes" : probe.cuda_layout;
  // Packed formats arrive as one wide channel, which the layout says. Only extra channels move texels.
  if (probe.api_channels == 0 || probe.cuda_channels <= probe.api_channels) return layout;
  const std::string mismatch =
      fmt::format("Channels differ: {} has {} in the API, and arrives in CUDA with {}.", name(probe.format),
                  probe.api_channels, probe.cuda_channels);
  return fmt::format("{} ! [{}]", layout, place_of(notes, mismatch) + 1);
}

std::string grid(const std::vector<const FormatProbe*>& probes) {
  Row headings{"format"};
  std::vector<Format> formats;
  for (const FormatProbe* probe : probes) {
    add_once(headings, name(probe->resource));
    add_once(formats, probe->format);
  }
  std::vector<Row> rows{headings};
  std::vector<std::string> notes;
  for (const Format format : formats) {
    Row& row = rows.emplace_back(headings.size());
    row.front() = name(format);
    for (const FormatProbe* probe : probes) {
      if (probe->format == format) row[place_of(headings, name(probe->resource))] = cell(*probe, notes);
    }
  }
  std::string text = table(rows, headings.size());
  for (std::size_t i = 0; i < notes.size(); ++i)
    text += paragraph(fmt::format("[{}] {}", i + 1, notes[i]), 2);
  return text;
}

}  // namespace

std::string format_table(const std::vector<FormatProbe>& probes) {
  Groups<const FormatProbe*> by_route;
  for (const FormatProbe& probe : probes) by_route.add(probe.route, &probe);
  std::string text;
  Groups<std::string> unavailable;
  for (const auto& [route, cells] : by_route) {
    const auto is_unavailable = [](const FormatProbe* probe) { return probe->status == Status::unavailable; };
    if (std::all_of(cells.begin(), cells.end(), is_unavailable)) {
      unavailable.add(cells.front()->reason, route);
    } else {
      text += fmt::format("\n{}\n{}", route, grid(cells));
    }
  }
  if (!text.empty()) {
    text +=
        "\nA layout is what CUDA sees (channels x bits), and means that every bit survived in both "
        "directions.\n";
  }
  for (const auto& [reason, names] : unavailable) {
    text += fmt::format("\n{}{}", paragraph("unavailable: " + reason), paragraph(join(names), 2));
  }
  return text;
}

}  // namespace interopbench::harness
