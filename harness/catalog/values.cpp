#include "catalog/values.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>

#include "catalog/routes.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

struct Alias {
  std::string_view typed;
  std::string_view meant;
};

constexpr auto resource_aliases = std::to_array<Alias>({{"pbo", "buffer"},
                                                        {"vbo", "buffer"},
                                                        {"ssbo", "buffer"},
                                                        {"vertexbuffer", "buffer"},
                                                        {"pixelbuffer", "buffer"},
                                                        {"vkbuffer", "buffer"},
                                                        {"id3d11buffer", "buffer"},
                                                        {"texture", "texture2d"},
                                                        {"2d", "texture2d"},
                                                        {"tex2d", "texture2d"},
                                                        {"gltexture2d", "texture2d"},
                                                        {"id3d11texture2d", "texture2d"},
                                                        {"vkimagetype2d", "texture2d"},
                                                        {"3d", "texture3d"},
                                                        {"tex3d", "texture3d"},
                                                        {"gltexture3d", "texture3d"},
                                                        {"id3d11texture3d", "texture3d"},
                                                        {"vkimagetype3d", "texture3d"},
                                                        {"texture2darray", "array"},
                                                        {"gltexture2darray", "array"},
                                                        {"cubemap", "cube"},
                                                        {"texturecube", "cube"},
                                                        {"gltexturecubemap", "cube"},
                                                        {"glrenderbuffer", "renderbuffer"}});

constexpr auto size_aliases = std::to_array<Alias>({{"360p", "640x360"},
                                                    {"480p", "854x480"},
                                                    {"540p", "960x540"},
                                                    {"vga", "640x480"},
                                                    {"720p", "1280x720"},
                                                    {"1080p", "1920x1080"},
                                                    {"fhd", "1920x1080"},
                                                    {"1440p", "2560x1440"},
                                                    {"qhd", "2560x1440"},
                                                    {"2160p", "3840x2160"},
                                                    {"4k", "3840x2160"},
                                                    {"uhd", "3840x2160"},
                                                    {"4320p", "7680x4320"},
                                                    {"8k", "7680x4320"}});

std::string_view resolve(std::string_view typed, std::span<const Alias> aliases) {
  const std::string key = normalized(typed);
  for (const Alias& alias : aliases) {
    if (alias.typed == key) return alias.meant;
  }
  return typed;
}

/// Insertions, deletions and changes; two swapped neighbours count as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0U : 1U)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return value;
}

std::optional<Extent> read_length(std::string_view typed) {
  struct Unit {
    std::string_view suffix;
    double factor;
  };
  // A "k" alone is no unit, since 4k is a picture.
  constexpr auto units = std::to_array<Unit>({{"kib", 0x1p10},
                                              {"mib", 0x1p20},
                                              {"gib", 0x1p30},
                                              {"kb", 1e3},
                                              {"mb", 1e6},
                                              {"gb", 1e9},
                                              {"b", 1},
                                              {"m", 1e6},
                                              {"", 1}});
  const std::string text = lower_case(trim(typed));
  const Unit& unit = *std::find_if(units.begin(), units.end(),
                                   [&text](const Unit& row) { return text.ends_with(row.suffix); });
  const double length =
      read_number<double>(trim(std::string_view(text).substr(0, text.size() - unit.suffix.size())))
          .value_or(0) *
      unit.factor;
  if (!(length >= 1 && length <= 4e9) || (unit.factor == 1 && length != std::floor(length))) return {};
  return Extent{static_cast<std::uint32_t>(std::llround(length)), 0, unit.suffix.ends_with('b') ? 1U : 0U};
}

}  // namespace

Extent fold_length(Extent length, Format format) {
  const std::uint32_t element_bytes = length.depth == 0 ? 1 : info(format).texel_bytes;
  const std::uint32_t elements = (length.width + element_bytes - 1) / element_bytes;
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(elements)));
  for (std::uint32_t width = side; width <= std::min(elements < 4096 ? elements : 4 * side, max_side);
       ++width) {
    if (elements % width == 0) return {width, elements / width};
  }
  return {side, (elements + side - 1) / side};
}

std::string normalized(std::string_view name) {
  std::string key = lower_case(trim(name));
  std::erase_if(key, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return key;
}

std::optional<std::size_t> near_miss(std::string_view typed, std::span<const std::string_view> spellings) {
  const std::string key = normalized(typed.substr(0, 100));
  const std::size_t max_distance = std::clamp<std::size_t>(key.size() / 3, 1, 3);
  const auto digits_of = [](std::string text) {
    std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
    return text;
  };
  std::optional<std::size_t> nearest;
  std::size_t min_distance = max_distance + 2;
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    const std::string spelling = normalized(spellings[i]);
    // Another number is another thing, as d3d12 is, and no slip of the finger.
    if (!digits_of(key).empty() && !digits_of(spelling).empty() && digits_of(key) != digits_of(spelling))
      continue;
    std::size_t distance = edit_distance(key, spelling);
    if (distance > max_distance)
      distance = key.size() >= 3 && mentions(spelling, key) ? max_distance + 1 : max_distance + 2;
    if (distance >= min_distance) continue;
    min_distance = distance;
    nearest = i;
  }
  return nearest;
}

std::string unknown_name(std::string_view what, std::string_view typed, std::string_view suggestion,
                         std::span<const std::string_view> choices) {
  return fmt::format("unknown {} {}.{} Choices: {}", what, quote(typed),
                     suggestion.empty() ? "" : fmt::format(" Did you mean '{}'?", suggestion), join(choices));
}

std::string unknown_name(std::string_view what, std::string_view typed,
                         std::span<const std::string_view> choices) {
  const auto nearest = near_miss(typed, choices);
  return unknown_name(what, typed, nearest ? choices[*nearest] : "", choices);
}

std::size_t parse_index(std::string_view what, std::string_view typed,
                        std::span<const std::string_view> choices) {
  const std::string key = normalized(typed);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (normalized(choices[i]) == key) return i;
  }
  throw UsageError(unknown_name(what, typed, choices));
}

Names parse_routes(std::string_view typed) {
  const std::size_t slash = std::min(typed.find('/'), typed.size());
  std::string key = normalized(typed.substr(0, slash));
  for (const BackendInfo& backend : backends) {
    if (contains(split(backend.aliases, ','), key)) key = backend.name;
  }
  key += normalized(typed.substr(slash));
  Names found;
  Names choices = names_of(backends);
  for (const RouteInfo& route : routes) {
    if (key == route.backend() || key == normalized(route.name)) found.push_back(route.name);
    choices.push_back(route.name);
  }
  if (!found.empty()) return found;
  if (key.starts_with("d3d12") || key.starts_with("dx12") || key.starts_with("direct3d12"))
    throw UsageError(
        "there is no Direct3D 12 route. It shares through external memory, so vulkan/timeline is the nearest "
        "in kind");
  const auto nearest = near_miss(key, choices);
  throw UsageError(unknown_name("route", typed, nearest ? choices[*nearest] : "", choices));
}

Resource parse_resource(std::string_view typed) {
  return all_resources.at(parse_index("resource", resolve(typed, resource_aliases), resource_names()));
}

std::vector<Format> parse_formats(std::string_view typed) {
  constexpr std::size_t max_formats = 8;
  const Names pieces = split(typed, '+');
  if (pieces.size() > max_formats) {
    throw UsageError(
        fmt::format("{} has over {} formats: --count multiplies them", quote(typed), max_formats));
  }
  std::vector<Format> formats;
  for (const std::string_view piece : pieces) {
    if (trim(piece).empty())
      throw UsageError(quote(typed) + " lacks a format beside a '+': write such as rgba16f+r32f");
    formats.push_back(parse_format(piece));
  }
  return formats;
}

Extent parse_size(std::string_view typed) {
  constexpr std::string_view times_sign = "\xC3\x97";
  const std::string text =
      replace_all(replace_all(lower_case(resolve(typed, size_aliases)), times_sign, "x"), "*", "x");
  Names sides = split(text, 'x');
  if (text.ends_with("^2") || text.ends_with("^3")) {
    sides.assign(text.back() == '2' ? 2 : 3, std::string_view(text).substr(0, text.size() - 2));
  }
  if (const std::optional<Extent> length = sides.size() == 1 ? read_length(typed) : std::nullopt)
    return *length;
  if (sides.size() < 2 || sides.size() > 3) {
    throw UsageError(
        fmt::format("{} is no size. Write WIDTHxHEIGHT or WIDTHxHEIGHTxDEPTH; one of 480p, 720p, 1080p, "
                    "1440p, 4k, 8k; or for a buffer up to 4e9 elements or bytes, such as 1000000 or 64MB",
                    quote(typed)));
  }
  try {
    const auto side = [&sides](std::size_t i) {
      return i < sides.size() ? parse_number(sides[i], 1, max_side) : 1;
    };
    return {side(0), side(1), side(2)};
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("in the size {}, {}", quote(typed), error.what()));
  }
}

std::uint32_t parse_number(std::string_view typed, std::uint32_t min, std::uint32_t max) {
  std::string_view digits = trim(typed);
  // Scripts often write whole numbers as floats.
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  const auto value = read_number<std::uint32_t>(digits);
  if (value && *value >= min && *value <= max) return *value;
  throw UsageError(fmt::format("{} is not a whole number from {} to {}", quote(typed), min, max));
}

double parse_amount(std::string_view typed, std::string_view unit, double min, double max) {
  std::string_view number = trim(typed);
  if (lower_case(number).ends_with(lower_case(unit))) number.remove_suffix(unit.size());
  const double value = read_number<double>(trim(number)).value_or(-1);
  // Not `value`, which may be a negative zero and would then make another id.
  if (value == 0) return 0;
  if (value >= min && value <= max) return value;
  throw UsageError(
      fmt::format("{} is neither 0 nor a number from {} to {} {}", quote(typed), min, max, unit));
}

double parse_seconds(std::string_view typed) {
  std::string_view number = trim(typed);
  const bool milliseconds = number.ends_with("ms");
  if (number.ends_with('s')) number.remove_suffix(milliseconds ? 2 : 1);
  const double seconds = read_number<double>(trim(number)).value_or(0) / (milliseconds ? 1000 : 1);
  if (seconds > 0 && seconds <= max_seconds) return seconds;
  throw UsageError(fmt::format("{} is not a number of seconds above 0 and up to {}, such as 0.5",
                               quote(typed), max_seconds));
}

bool parse_switch(std::string_view typed) {
  constexpr std::array<std::string_view, 2> choices{"false", "true"};
  return parse_name("value", typed, choices) == "true";
}

Names resource_names() {
  Names names;
  for (const Resource resource : all_resources) names.push_back(name(resource));
  return names;
}

}  // namespace interopbench::harness
