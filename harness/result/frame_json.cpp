#include "result/frame_json.hpp"

#include <set>

#include "catalog/routes.hpp"
#include "result/json.hpp"
#include "support/text_file.hpp"

namespace interopbench::harness {
namespace {

constexpr std::size_t max_frame_megabytes = 16;
constexpr int max_depth = 16;
constexpr int frame_version = 1;

template <class Read>
auto at_place(const std::string& place, Read read) {
  try {
    return read();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", place, error.what()));
  }
}

/// An object's values under the names of their keys, however those were typed.
class Fields {
 public:
  Fields(const Json& object, const Names& keys) {
    if (!object.is_object()) throw UsageError("it must be an object, in braces");
    for (const auto& [typed, value] : object.items()) {
      if (!values_.emplace(parse_name("key", typed, keys), &value).second)
        throw UsageError(fmt::format("the key {} is repeated", quote(typed)));
    }
  }

  /// Null where it was left out.
  [[nodiscard]] const Json* find(std::string_view key) const {
    return values_.contains(key) ? values_.at(key) : nullptr;
  }

  [[nodiscard]] const Json& needed(std::string_view key) const {
    if (find(key) == nullptr) throw UsageError(fmt::format("it needs \"{}\"", key));
    return *find(key);
  }

  /// Leaves `value` as it is where the key was left out.
  template <class Value, class Parse>
  void read(std::string_view key, Value& value, Parse parse) const {
    if (const Json* found = find(key))
      value =
          static_cast<Value>(at_place(fmt::format("\"{}\"", key), [&] { return parse(text_of(*found)); }));
  }

  [[nodiscard]] static std::string text_of(const Json& value) {
    if (value.is_structured() || value.is_null()) throw UsageError("it must be one word or number");
    return value.is_string() ? value.get<std::string>() : value.dump();
  }

 private:
  std::map<std::string_view, const Json*> values_;
};

double parse_ms(std::string_view typed) {
  return std::round(1000 * parse_amount(typed, "ms", 0, 1e6)) / 1000;
}

auto choice_of(std::string_view what, std::span<const std::string_view> names) {
  return [=](std::string_view typed) { return parse_index(what, typed, names); };
}

FrameSurface parse_surface(const Json& json) {
  const Fields fields(json, {"name", "resource", "format", "size", "direction", "through"});
  FrameSurface surface{printable(trim(Fields::text_of(fields.needed("name"))))};
  fields.read("resource", surface.resource, parse_resource);
  fields.read("format", surface.format, parse_format);
  fields.read("direction", surface.direction, choice_of("direction", surface_direction_names));
  fields.read("through", surface.through, choice_of("way", through_names));
  if (fields.needed("size").is_object()) throw UsageError(R"(write its size as text, such as "1920x1080")");
  std::vector<std::string> sides;
  // A watch file's list of shared objects has sizes such as [1920, 1080, 1].
  for (const Json& side : fields.needed("size")) sides.push_back(Fields::text_of(side));
  surface.size = parse_size(join(sides, "x"));
  if (surface.resource == Resource::cube && surface.size.depth == 1) surface.size.depth = 6;
  if (is_length(surface.size) && surface.resource != Resource::buffer)
    throw UsageError(R"(only a buffer has a length: write WIDTHxHEIGHT, or add "resource": "buffer")");
  if (is_length(surface.size)) surface.size = fold_length(surface.size, surface.format);
  return surface;
}

Step parse_step(const Json& json, const Names& surfaces) {
  const Fields fields(json, {"do", "ms", "launch_ms", "surfaces"});
  Step step{static_cast<Action>(parse_index("step", Fields::text_of(fields.needed("do")), action_names))};
  if (step.is(Action::cpu, Action::cuda, Action::draw)) std::ignore = fields.needed("ms");
  fields.read("ms", step.ms, parse_ms);
  fields.read("launch_ms", step.launch_ms, parse_ms);
  const Json* listed = fields.find("surfaces");
  if (listed == nullptr) return step;
  if (listed->is_object()) throw UsageError(R"("surfaces" must be a list, in brackets)");
  if (listed->size() > surfaces.size()) throw UsageError("it lists more surfaces than the frame has");
  for (const Json& name : *listed) {
    const std::string typed = Fields::text_of(name);
    const auto exact = std::find(surfaces.begin(), surfaces.end(), typed);
    step.surfaces.push_back(exact != surfaces.end() ? exact - surfaces.begin()
                                                    : parse_index("surface", typed, surfaces));
  }
  return step;
}

WatchedTimes parse_watched(const Json& json) {
  const Fields fields(json,
                      {"busy_ms", "cuda_ms", "graphics_ms", "sharing_ms", "limit", "graphics_is_bound"});
  WatchedTimes times{parse_ms(Fields::text_of(fields.needed("busy_ms")))};
  fields.read("cuda_ms", times.cuda_ms, parse_ms);
  fields.read("graphics_ms", times.graphics_ms, parse_ms);
  fields.read("sharing_ms", times.sharing_ms, parse_ms);
  fields.read("limit", times.limit, printable);
  fields.read("graphics_is_bound", times.graphics_is_bound, parse_switch);
  return times;
}

std::string parse_one_route(std::string_view typed) {
  const Names named = parse_routes(typed);
  const auto is_usual = [](std::string_view route) {
    return route_named(route).is_usual && route_named(route).is_for_this_system();
  };
  return std::string(named.size() == 1 ? named.front() : *std::find_if(named.begin(), named.end(), is_usual));
}

const Json& list_of(const Fields& fields, std::string_view noun, std::size_t most) {
  const Json& list = fields.needed(fmt::format("{}s", noun));
  if (!list.is_array()) throw UsageError(fmt::format("\"{}s\" must be a list, in brackets", noun));
  if (list.size() > most)
    throw UsageError(fmt::format("{0} {1} is past the limit of {2} {0}s", noun, most + 1, most));
  return list;
}

/// A parsed document has lost its repeated keys.
Json parse_typed_json(const std::string& text) {
  const auto check = [keys = std::vector<std::set<std::string>>()](int depth, Json::parse_event_t event,
                                                                   Json& value) mutable {
    if (depth > max_depth) throw UsageError("it is nested too deep to hold a frame");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
      throw UsageError(fmt::format("the key {} is repeated in one object", quote(value.get<std::string>())));
    return true;
  };
  // With a callback, the parser takes time that grows with the square of a list of objects.
  if (std::count(text.begin(), text.end(), '{') > 4 * static_cast<std::ptrdiff_t>(max_steps))
    throw UsageError(fmt::format("it is far past the limit of {} steps", max_steps));
  try {
    return Json::parse(without_trailing_commas(text), check, true, true);
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("it is not valid JSON ({:.300})", printable(error.what())));
  }
}

}  // namespace

void from_json(const Json& json, UserFrame& frame) {
  const Fields fields(json, {"route", "hz", "precompiled", "python", "surfaces", "steps", "watched"});
  fields.read("route", frame.route, parse_one_route);
  fields.read("hz", frame.hz,
              [](std::string_view typed) { return std::get<double>(axis_named("hz").parse(typed).front()); });
  fields.read("precompiled", frame.precompiled, parse_switch);
  fields.read("python", frame.python, parse_switch);
  if (const Json* watched = fields.find("watched"))
    frame.watched = at_place("\"watched\"", [&] { return parse_watched(*watched); });
  std::set<std::string> known;
  for (const Json& surface : list_of(fields, "surface", max_frame_surfaces)) {
    at_place(fmt::format("surface {}", frame.surfaces.size() + 1), [&] {
      const std::string& name = frame.surfaces.emplace_back(parse_surface(surface)).name;
      if (!known.insert(normalized(name)).second)
        throw UsageError(fmt::format("another is named {} too", quote(name)));
    });
  }
  const Names names = names_of(frame.surfaces);
  for (const Json& step : list_of(fields, "step", max_steps))
    frame.steps.push_back(
        at_place(fmt::format("step {}", frame.steps.size() + 1), [&] { return parse_step(step, names); }));
  require_possible(frame);
}

void to_json(Json& json, const UserFrame& frame) {
  json = {{"hz", frame.hz}, {"precompiled", frame.precompiled}};
  if (frame.python) json["python"] = true;
  if (!frame.route.empty()) json["route"] = frame.route;
  if (const auto& times = frame.watched) {
    json["watched"] = {{"busy_ms", times->busy_ms},
                       {"cuda_ms", times->cuda_ms},
                       {"graphics_ms", times->graphics_ms},
                       {"sharing_ms", times->sharing_ms},
                       {"limit", times->limit},
                       {"graphics_is_bound", times->graphics_is_bound}};
  }
  for (const FrameSurface& surface : frame.surfaces) {
    json["surfaces"].push_back(
        {{"name", surface.name},
         {"resource", surface.resource},
         {"format", surface.format},
         {"size", size_text(surface.size)},
         {"direction", surface_direction_names.at(static_cast<std::size_t>(surface.direction))},
         {"through", through_names.at(static_cast<std::size_t>(surface.through))}});
  }
  for (const Step& step : frame.steps) {
    Json row{{"do", step.name()}};
    if (step.takes_ms()) row["ms"] = step.ms;
    if (step.launch_ms > 0) row["launch_ms"] = step.launch_ms;
    for (const std::size_t surface : step.surfaces) row["surfaces"].push_back(frame.surfaces[surface].name);
    json["steps"].push_back(std::move(row));
  }
}

UserFrame parse_frame(const std::string& text) {
  const Json json = parse_typed_json(text);
  if (json.contains("schema_version") && json["schema_version"] != frame_version)
    throw UsageError(
        fmt::format("its schema version is not {}, the only one that this program knows", frame_version));
  if (!json.contains("tool")) return Fields(json, {"frame", "schema_version", "$schema"}).needed("frame");
  if (json.contains("frame")) return json["frame"];
  if (!json.contains("kind"))
    throw UsageError("it is a result with no frame: give a file of 'watch', or a frame file");
  const bool says_why = json.contains("why_no_frame") && json["why_no_frame"].is_string();
  throw UsageError("it has no frame. " + (says_why ? printable(json["why_no_frame"].get<std::string>())
                                                   : "Release 1.1 wrote none: watch the program again"));
}

UserFrame read_frame(const std::filesystem::path& path) {
  return at_place(platform::to_text(path),
                  [&] { return parse_frame(read_text_file(path, max_frame_megabytes)); });
}

}  // namespace interopbench::harness
