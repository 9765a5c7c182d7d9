#pragma once

#include <optional>
#include <span>
#include <variant>

#include "cases/case_id.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {

inline constexpr std::uint32_t max_surfaces = 65'536;
/// The most load in one hand-off. A display's watchdog resets the GPU after two seconds.
inline constexpr double max_hand_off_ms = 1000;

/// It stands for other methods in each workload, so it stays in a plan as it is.
inline constexpr std::string_view all_methods = "all";

using AxisValue = std::variant<std::string, std::uint32_t, double, bool, Resource, Extent>;
using AxisValues = std::vector<AxisValue>;

/// As an id or a flag spells it.
[[nodiscard]] std::string value_text(const AxisValue& value);

enum class AxisRole : std::uint8_t {
  task,    ///< It says what is done. Cases compete when they agree on all such axes.
  way,     ///< The route and the method.
  tuning,  ///< A variation of a way, which wins only where it beats the plain way beyond the noise.
};

/// What becomes of an axis on a workload that does not list it.
enum class Unlisted : std::uint8_t {
  varied,   ///< Every workload has it.
  refused,  ///< The case is `unsupported`.
  dropped,  ///< A product leaves the axis out.
};

struct Axis {
  struct Field {
    AxisValue (*get)(const Case& spec);
    void (*set)(Case& spec, const AxisValue& value);
  };

  std::string_view name;  ///< The flag without its dashes, the key of a plan, and the name in an id.
  Field field;
  AxisRole role;
  Unlisted unlisted;
  /// Reads one item of a list, which may stand for several values. Throws UsageError.
  AxisValues (*parse)(std::string_view typed);
  std::string help;
  Names every = {};  ///< What "all" stands for.
  /// The default in the workloads that list the axis, where that is not the field's own.
  std::optional<AxisValue> preset = {};

  /// Its key in a result.
  [[nodiscard]] std::string key() const { return replace_all(std::string(name), "-", "_"); }
  [[nodiscard]] bool is_switch() const { return std::holds_alternative<bool>(field.get({})); }
  [[nodiscard]] bool is_varied_by(const WorkloadInfo& workload) const {
    return unlisted == Unlisted::varied || contains(workload.axes, name);
  }
  /// Such as "rgba8" or "batch=8". It is empty for an optional axis at its default.
  [[nodiscard]] std::string id_part(const Case& spec) const;
};

/// In the order of an id. A new one goes last.
[[nodiscard]] std::span<const Axis> axes();
[[nodiscard]] inline const Axis& axis_named(std::string_view name) { return row_named(axes(), name); }

/// Why the workload or the route cannot take the case's values, whatever the driver.
[[nodiscard]] Refusal why_no_machine_runs(const Case& spec);

/// The first axes stand in every id, by position.
inline constexpr std::size_t positional_axes = 6;
/// The first axes are in every result file. Older files lack the later ones.
inline constexpr std::size_t required_axes = 14;

inline constexpr std::array<std::string_view, 5> access_names{"none", "read-only", "write-discard",
                                                              "register-read-only", "register-write-discard"};
inline constexpr std::array<std::string_view, 3> acquire_names{"late", "early", "ahead"};
inline constexpr std::array<std::string_view, 2> direction_names{"to-surface", "from-surface"};
inline constexpr std::array<std::string_view, 2> element_names{"float", "half"};
inline constexpr std::array<std::string_view, 2> staging_names{"pinned", "pageable"};
inline constexpr std::array<std::string_view, 2> wait_names{"gpu", "cpu"};
inline constexpr std::array<std::string_view, 3> region_names{"all", "row", "texel"};

}  // namespace interopbench::harness
