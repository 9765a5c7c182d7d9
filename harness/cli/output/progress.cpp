#include "cli/output/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "support/platform.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

constexpr std::size_t bar_width = 20;
constexpr double seconds_between_bars = 0.1;
constexpr double seconds_between_lines = 10;

/// Spaces erase, since not every Windows console knows escape codes.
void redraw(std::string line, std::size_t width) {
  line.resize(width, ' ');
  std::fprintf(stderr, "\r%s\r", line.c_str());
  std::fflush(stderr);
}

}  // namespace

std::string progress_text(std::size_t done, std::size_t left, double seconds) {
  if (done == 0) return "0%";
  const auto rest = std::llround(seconds / static_cast<double>(done) * static_cast<double>(left));
  return fmt::format("{}%, {}:{:02} left", 100 * done / (done + left), rest / 60, rest % 60);
}

Progress::Progress() : on_terminal_(platform::terminal_columns() > 0) {}

Progress::~Progress() {
  if (drawn_ > 0) redraw("", drawn_);
}

Listener Progress::listener(std::function<void()> changed) {
  const auto warn = [this](std::string_view message) {
    if (drawn_ > 0) redraw("", std::exchange(drawn_, 0));
    print_message(paragraph(message));
  };
  return {[this](auto... arguments) { show(arguments...); }, warn, std::move(changed)};
}

void Progress::show(std::size_t done, std::size_t left, std::string_view stage, std::string_view step) {
  if (stage == stage_ &&
      since_shown_.seconds() < (on_terminal_ ? seconds_between_bars : seconds_between_lines)) {
    return;
  }
  stage_ = stage;
  since_shown_ = {};
  const std::string text = progress_text(done, left, since_start_.seconds());
  if (!on_terminal_) {
    print_message(fmt::format("{}: {}\n", stage, text));
    return;
  }
  const std::string bar(bar_width * done / std::max<std::size_t>(done + left, 1), '#');
  // The last column would wrap.
  drawn_ = std::max<std::size_t>(platform::terminal_columns(), 2) - 1;
  redraw(fmt::format("[{:<{}}] {}  {}  {}", bar, bar_width, text, stage, step), drawn_);
}

}  // namespace interopbench::harness
