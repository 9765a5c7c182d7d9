#pragma once

#include <array>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include "cases/axes.hpp"
#include "catalog/values.hpp"
#include "graphics/backend.hpp"
#include "measure/outcome.hpp"
#include "result/version.hpp"
#include "system/environment.hpp"

/// Structs to and from JSON. Each lists its fields once, in an overload of `fields`, for both directions.
/// Slow to compile: include it only where JSON is made or read.
namespace interopbench::harness {

/// A value of the wrong kind, or none.
struct FieldError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept Dictionary = requires { typename T::mapped_type; };
template <class T>
concept Sequence = !std::is_same_v<T, std::string> && requires(T list) { list.data(); };

inline void from_name(std::string_view text, Resource& value) { value = parse_resource(text); }
inline void from_name(std::string_view text, Format& value) { value = parse_format(text); }
inline void from_name(std::string_view text, Side& value) {
  value = static_cast<Side>(parse_index("side", text, side_names));
}
inline void from_name(std::string_view text, Status& value) {
  value = static_cast<Status>(parse_index("status", text, status_names));
}

class JsonWriter {
 public:
  using Json = nlohmann::ordered_json;

  template <class T>
  static Json write(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      return std::string(name(value));
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else if constexpr (std::is_same_v<T, Extent>) {
      return Json::array({value.width, value.height, value.depth});
    } else if constexpr (Dictionary<T>) {
      Json object = Json::object();
      for (const auto& [key, item] : value) object[key] = write(item);
      return object;
    } else if constexpr (Sequence<T>) {
      Json list = Json::array();
      for (const auto& item : value) list.push_back(write(item));
      return list;
    } else {
      JsonWriter writer;
      fields(writer, const_cast<T&>(value));  // The writer only reads them.
      return std::move(writer.object_);
    }
  }

  /// In ASCII, so that no text in it can steer a terminal. Bytes that are not UTF-8 become U+FFFD.
  template <class T>
  static std::string text(const T& value, int indent = -1) {
    return write(value).dump(indent, ' ', true, Json::error_handler_t::replace);
  }

  template <class T>
  void field(const char* key, const T& value, bool /*required*/ = true) {
    object_[key] = write(value);
  }

  /// Left out where empty.
  template <class T>
  void optional(const char* key, const T& value) {
    if constexpr (Optional<T>) {
      if (value) field(key, *value);
    } else if constexpr (requires { value.empty(); }) {
      if (!value.empty()) field(key, value);
    } else {
      field(key, value);
    }
  }

 private:
  Json object_ = Json::object();
};

class JsonReader {
 public:
  /// Not the ordered kind, which copies values as it grows and so overflows the stack on deep nesting.
  using Json = nlohmann::json;

  template <class T>
  static void read(const Json& json, T& value) {
    if constexpr (std::is_enum_v<T>) {
      std::string text;
      read(json, text);
      from_name(text, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      expect(json.is_string(), "text");
      json.get_to(value);
    } else if constexpr (std::is_same_v<T, bool>) {
      expect(json.is_boolean(), "true or false");
      json.get_to(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
      const double number = json.is_number() ? json.get<double>() : -1;
      expect(number >= 0 &&
                 number <= std::min<double>(0x1p53, static_cast<double>(std::numeric_limits<T>::max())),
             "a number that is in range and not negative");
      value = static_cast<T>(number);
      expect(static_cast<double>(value) == number, "a whole number");
    } else if constexpr (std::is_same_v<T, Extent>) {
      std::array<std::uint32_t, 3> sides{};
      read(json, sides);
      value = {sides[0], sides[1], sides[2]};
    } else if constexpr (Optional<T>) {
      read(json, value.emplace(typename T::value_type{}));
    } else if constexpr (Dictionary<T>) {
      expect(json.is_object(), "an object");
      for (auto item = json.begin(); item != json.end(); ++item)
        read_at(item.key(), *item, value[item.key()]);
    } else if constexpr (Sequence<T>) {
      expect(json.is_array(), "a list");
      if constexpr (requires { value.resize(0); }) value.resize(json.size());
      expect(json.size() == value.size(), "a list of another length");
      for (std::size_t i = 0; i < value.size(); ++i) read_at(std::to_string(i), json[i], value[i]);
    } else {
      expect(json.is_object(), "an object");
      JsonReader reader(json);
      fields(reader, value);
    }
  }

  template <class T>
  void field(const char* key, T& value, bool required = true) {
    if (required && !object_.contains(key)) throw FieldError(std::string("/") + key + " is missing");
    optional(key, value);
  }

  template <class T>
  void optional(const char* key, T& value) {
    if (const auto found = object_.find(key); found != object_.end()) read_at(key, *found, value);
  }

 private:
  explicit JsonReader(const Json& object) : object_(object) {}

  static void expect(bool holds, const char* what) {
    if (!holds) throw FieldError(std::string(" should be ") + what);
  }

  /// Builds the JSON Pointer of a bad value as the error passes outwards.
  template <class T>
  static void read_at(std::string_view key, const Json& json, T& value) {
    try {
      read(json, value);
    } catch (const FieldError& error) {
      throw FieldError(std::string("/").append(key).append(error.what()));
    }
  }

  const Json& object_;
};

// These define `fields` for a struct whose members have the names of their keys.
#define INTEROPBENCH_FIELD(member) json.field(#member, value.member);
#define INTEROPBENCH_OPTIONAL(member) json.optional(#member, value.member);
#define INTEROPBENCH_EACH(apply, ...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(apply, __VA_ARGS__))
#define INTEROPBENCH_LIST(...) __VA_ARGS__
#define INTEROPBENCH_FIELDS(Type, ...)                         \
  template <class Json>                                        \
  void fields(Json& json, std::type_identity_t<Type>& value) { \
    INTEROPBENCH_EACH(INTEROPBENCH_FIELD, __VA_ARGS__)         \
  }
#define INTEROPBENCH_FIELDS_AND_OPTIONAL(Type, required, optional)       \
  template <class Json>                                                  \
  void fields(Json& json, std::type_identity_t<Type>& value) {           \
    INTEROPBENCH_EACH(INTEROPBENCH_FIELD, INTEROPBENCH_LIST required)    \
    INTEROPBENCH_EACH(INTEROPBENCH_OPTIONAL, INTEROPBENCH_LIST optional) \
  }

template <class Json>
void fields(Json& json, Case& spec) {
  for (const Axis& axis : axes()) {
    const std::string key = axis.key();
    const bool required = &axis < axes().data() + required_axes;
    AxisValue value = axis.field.get(spec);
    std::visit([&](auto& held) { json.field(key.c_str(), held, required); }, value);
    if constexpr (std::is_same_v<Json, JsonReader>) axis.field.set(spec, value);
  }
}

INTEROPBENCH_FIELDS_AND_OPTIONAL(Adapter, (name, vendor, api_version, driver, software),
                                 (integrated, uuid, luid))
INTEROPBENCH_FIELDS(FormatProbe, route, resource, format, status, reason, cuda_layout, api_channels,
                    cuda_channels)
INTEROPBENCH_FIELDS_AND_OPTIONAL(GpuRecord, (name, driver),
                                 (uuid, compute_capability, memory_bytes, l2_bytes, cuda_runtime, cuda_driver,
                                  driver_model, hardware_scheduling, mps, mig, drives_display,
                                  other_processes, sm_clock_mhz, max_sm_clock_mhz, memory_clock_mhz,
                                  throttling))
INTEROPBENCH_FIELDS(Growth, gpu_bytes, handles)
INTEROPBENCH_FIELDS(Tool, version, commit)
INTEROPBENCH_FIELDS(Load, side, ms, launches, rows, iterations, measured_ms)
INTEROPBENCH_FIELDS(Environment, compute, os, cpu, gpu, backends, warnings)

}  // namespace interopbench::harness
