#include "advice/fidelity.hpp"

#include <cmath>

#include "advice/changes.hpp"

namespace interopbench::harness {
namespace {

double difference_us(const Fidelity::Part& part) { return std::abs(part.replayed_us - part.watched_us); }

}  // namespace

bool Fidelity::holds(double leniency) const {
  return !parts.empty() && difference_us(parts.front()) <= leniency * 0.15 * parts.front().watched_us &&
         difference_us(parts.back()) <= leniency * std::max(0.2 * parts.back().watched_us, 100.0);
}

std::string Fidelity::sentence() const {
  if (parts.empty())
    return "The frame did not run here on the route that it was watched on, so nothing shows that this "
           "replay is like it.";
  std::string both =
      fmt::format("The replay takes {}, and the watched frame took {}.",
                  milliseconds(parts.front().replayed_us), milliseconds(parts.front().watched_us));
  if (holds()) return both;
  const Part& most = *std::max_element(parts.begin() + 1, parts.end(), [](const Part& a, const Part& b) {
    return difference_us(a) < difference_us(b);
  });
  if (3 * difference_us(most) < difference_us(parts.front()))
    return both + " They differ most in the time that the GPU waits for the program.";
  return fmt::format("{} They differ most in {}: {} replayed, and {} watched.", both, most.name,
                     milliseconds(most.replayed_us), milliseconds(most.watched_us));
}

Case as_watched(const Case& replay) {
  return replay_case(replay.frame, replay.frame->route.empty() ? replay.route : replay.frame->route);
}

Fidelity fidelity_of(const WatchedTimes& watched, const CaseResult* replay) {
  if (replay == nullptr || !replay->overhead_us()) return {};
  return {{{"the busy frame", 1000 * watched.busy_ms, replay->frame()->p50},
           {"CUDA's work", 1000 * watched.cuda_ms, replay->median_us("cuda_only_us")},
           {"graphics' work", 1000 * watched.graphics_ms, replay->median_us("graphics_only_us")},
           {"sharing's cost", 1000 * watched.sharing_ms, std::max(replay->overhead_us().value_or(0), 0.0)}}};
}

}  // namespace interopbench::harness
