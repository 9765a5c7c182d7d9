#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cases/plan.hpp"
#include "cases/suites.hpp"
#include "cli/input/plan_file.hpp"

namespace interopbench::harness {

/// Which cases the user asked for.
struct Selection {
  std::string_view suite;  ///< "quick", "full" or empty.
  std::optional<PlanFile> plan;
  Plan axes;
  std::string_view backend;  ///< The one backend of this executable; empty in the front program.

  [[nodiscard]] bool has_axes() const { return !axes.empty(); }
  [[nodiscard]] bool is_default() const { return suite.empty() && !plan && !has_axes(); }
  [[nodiscard]] bool depends_on_gpu() const { return !suite.empty() || is_default(); }
  [[nodiscard]] bool includes_formats() const { return suite == "full" && !has_axes(); }
};

/// The suite's and the plan's cases that match the axes, or with neither the axes' product; each id once.
/// Throws UsageError where none is left.
[[nodiscard]] std::vector<Case> select_cases(const Selection& selection, Machine machine);

/// Names on standard error all that was asked for and is not among the cases.
void warn_of_left_out(const Selection& selection, const std::vector<Case>& cases);

/// The routes that match the axes and the executable. Throws UsageError where none does.
[[nodiscard]] Names select_routes(const Selection& selection);

/// The routes whose workers are worth starting. It also refuses a bad product before any of them starts.
[[nodiscard]] Names likely_routes(const Selection& selection);

/// The one frame that the axes describe: on its route, or with none given on each that it could be taken to
/// use, the likeliest first. Throws UsageError.
[[nodiscard]] std::vector<Case> candidates_for_today(const Selection& selection);

/// With "a,b" for the format "a+b".
[[nodiscard]] Selection with_single_formats(Selection selection);

/// The cells of the format table, as cases of which only the route, resource and format count.
[[nodiscard]] std::vector<Case> select_probes(const Selection& selection);

}  // namespace interopbench::harness
