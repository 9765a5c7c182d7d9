// Formats as the graphics APIs, CUDA, WebGPU and NumPy spell them.

#include <array>
#include <utility>

#include "catalog/values.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

struct Spelling {
  std::string_view name;  ///< Normalised.
  Format format;
};

// clang-format off
constexpr auto other_names = std::to_array<Spelling>({
  {"srgb", Format::srgba8}, {"srgb8", Format::srgba8},
  {"glred", Format::r8}, {"glrg", Format::rg8}, {"glrgb", Format::rgb8}, {"glbgra", Format::bgra8},
  {"rgb24", Format::rgb8_packed}, {"rgba64", Format::rgba16}, {"gray8", Format::r8}, {"p010le", Format::p010},
  {"depth32float", Format::d32f}, {"depth24plusstencil8", Format::d24s8}, {"gldepthstencil", Format::d24s8},
  {"rgb10a2unorm", Format::rgb10a2}, {"rg11b10ufloat", Format::r11g11b10f},
});

/// The starts of the names of real formats that we lack and that have no plain channels, with our nearest.
constexpr auto lacking_names = std::to_array<Spelling>({
  {"bc", Format::rgba8}, {"dxt", Format::rgba8}, {"etc2", Format::rgba8}, {"astc", Format::rgba8}, {"compressed", Format::rgba8},
  {"yuv", Format::nv12}, {"yuy", Format::nv12}, {"uyvy", Format::nv12}, {"i420", Format::nv12}, {"yv12", Format::nv12},
  {"nv21", Format::nv12}, {"nv16", Format::nv12}, {"p016", Format::p010},
  {"d16", Format::d24s8}, {"depth16", Format::d24s8}, {"depth24", Format::d24s8}, {"depthcomponent", Format::d24s8},
  {"d32fs8", Format::d32f}, {"d32floats8", Format::d32f}, {"d32sfloats8", Format::d32f}, {"depth32f", Format::d32f},
  {"rgb9e5", Format::r11g11b10f}, {"rgb565", Format::rg8}, {"r5g6b5", Format::rg8}, {"rgb10a2ui", Format::rgb10a2},
  {"bgr24", Format::rgb8_packed}, {"rgb48", Format::rgba16}, {"bfloat16", Format::r16f},
  {"r24g8", Format::d24s8}, {"r10g10b10a2", Format::rgb10a2}, {"a2b10g10r10", Format::rgb10a2}, {"a2r10g10b10", Format::rgb10a2},
});

/// The same by whole names, where a longer name is another format.
constexpr auto lacking_gl_names = std::to_array<Spelling>({
  {"glbgr", Format::rgb8_packed}, {"glsrgb", Format::srgba8}, {"glsrgb8", Format::srgba8}, {"glrgb10", Format::rgb10a2},
  {"glluminance", Format::r8}, {"glluminance8", Format::r8}, {"glluminance16", Format::r16}, {"glluminance16f", Format::r16f},
  {"glluminance32f", Format::r32f}, {"glluminancealpha", Format::rg8}, {"glalpha", Format::r8},
});
// clang-format on

/// Like channels, as a name describes them.
struct Channels {
  std::string order;
  int bits = 0;
  ChannelKind kind = ChannelKind::unorm;
};

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_ending(std::string_view& text, std::string_view ending) {
  if (!text.ends_with(ending)) return false;
  text.remove_suffix(ending.size());
  return true;
}

std::string_view take_run(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

int take_number(std::string_view& text) {
  const std::string_view digits = take_run(text, "0123456789");
  return digits.empty() || digits.size() > 3 ? 0 : std::stoi(std::string(digits));
}

std::string_view without_api(std::string_view key) {
  for (const char* prefix : {"vkformat", "dxgiformat", "gl", "numpy.", "np.", "torch."}) take(key, prefix);
  return key;
}

/// A format that began in an extension of OpenGL keeps that name too.
std::string without_gl_vendor(std::string_view key) {
  if (key.starts_with("gl")) {
    for (const char* vendor : {"arb", "ext", "oes"}) take_ending(key, vendor);
  }
  return std::string(key);
}

/// CUDA's "uchar4" and NumPy's "float32". Neither says whether small integer channels are normalised, and
/// the bytes are the same either way.
std::optional<Channels> read_type(std::string_view key) {
  struct Type {
    std::string_view name;
    int bits;
    ChannelKind kind;
  };
  constexpr auto types = std::to_array<Type>({{"uchar", 8, ChannelKind::unorm},
                                              {"char", 8, ChannelKind::snorm},
                                              {"ushort", 16, ChannelKind::unorm},
                                              {"short", 16, ChannelKind::sint},
                                              {"uint", 32, ChannelKind::uint},
                                              {"int", 32, ChannelKind::sint},
                                              {"half", 16, ChannelKind::sfloat},
                                              {"float", 32, ChannelKind::sfloat},
                                              {"double", 64, ChannelKind::sfloat}});
  for (const Type& type : types) {
    if (!take(key, type.name)) continue;
    int count = key.empty() ? 1 : take_number(key);
    Channels channels{"", type.bits, type.kind};
    if (type.bits == 32 && count >= 8) {
      channels.bits = count;
      count = take(key, "x") ? take_number(key) : 1;
      if (channels.kind == ChannelKind::uint && channels.bits < 32) channels.kind = ChannelKind::unorm;
    }
    if (!key.empty() || count < 1 || count > 4) return {};
    channels.order = std::string("rgba", count);
    return channels;
  }
  return {};
}

/// "rgba8unorm", "rg16f" and "b8g8r8a8srgb".
std::optional<Channels> read_channels(std::string_view key) {
  constexpr auto kinds =
      std::to_array<std::pair<std::string_view, ChannelKind>>({{"", ChannelKind::unorm},
                                                               {"unorm", ChannelKind::unorm},
                                                               {"snorm", ChannelKind::snorm},
                                                               {"f", ChannelKind::sfloat},
                                                               {"float", ChannelKind::sfloat},
                                                               {"sfloat", ChannelKind::sfloat},
                                                               {"ui", ChannelKind::uint},
                                                               {"uint", ChannelKind::uint},
                                                               {"i", ChannelKind::sint},
                                                               {"sint", ChannelKind::sint},
                                                               {"srgb", ChannelKind::srgb},
                                                               {"unormsrgb", ChannelKind::srgb}});
  Channels channels;
  for (std::string_view letters = take_run(key, "rgba"); !letters.empty(); letters = take_run(key, "rgba")) {
    const int bits = take_number(key);
    if (channels.bits != 0 && bits != channels.bits) return {};
    channels.order += letters;
    channels.bits = bits;
  }
  const auto* kind =
      std::find_if(kinds.begin(), kinds.end(), [key](const auto& row) { return row.first == key; });
  if (kind == kinds.end() ||
      !contains(Names{"r", "rg", "rgb", "rgba", "bgr", "bgra", "argb", "abgr"}, channels.order))
    return {};
  channels.kind = kind->second;
  // No API normalises channels of 32 bits or more, or has floats of 8.
  if (channels.bits >= 32 && channels.kind == ChannelKind::unorm) return {};
  if (channels.bits == 8 && channels.kind == ChannelKind::sfloat) return {};
  return channels;
}

std::string order_of(const FormatInfo& row) {
  return row.offset[0] == 0 ? std::string("rgba", row.channels) : "bgra";
}

/// Zero for the same format. Losing channels or bits is further off than gaining them.
int distance(const Channels& wanted, const FormatInfo& row) {
  if (row.kind == ChannelKind::planar || row.kind == ChannelKind::depth || row.bits[0] % 8 != 0 ||
      row.texel_bytes * 8 != row.channels * row.bits[0])
    return INT32_MAX;
  const auto apart = [](int have, int want) { return have >= want ? have - want : 3 * (want - have); };
  return 10 * apart(row.channels, static_cast<int>(wanted.order.size())) +
         2 * apart(row.bits[0], wanted.bits) +
         (row.kind == wanted.kind
              ? 0
              : ((row.kind == ChannelKind::sfloat) == (wanted.kind == ChannelKind::sfloat) ? 3 : 30)) +
         (is_integer(row.format) == (wanted.kind == ChannelKind::uint || wanted.kind == ChannelKind::sint)
              ? 0
              : 2) +
         (order_of(row) == wanted.order ? 0 : 1);
}

const FormatInfo& nearest_to(const Channels& wanted) {
  return *std::min_element(all_formats().begin(), all_formats().end(),
                           [&wanted](const FormatInfo& a, const FormatInfo& b) {
                             return distance(wanted, a) < distance(wanted, b);
                           });
}

[[noreturn]] void throw_lacking(std::string_view typed, Format nearest) {
  const FormatInfo& row = info(nearest);
  throw UsageError(fmt::format(
      "{} is a real format, which interopbench lacks. The nearest that it has is {}{}", quote(typed),
      row.name,
      row.kind == ChannelKind::planar ? ""
                                      : fmt::format(", with {} in {}", counted(row.channels, "channel"),
                                                    counted(row.texel_bytes, "byte"))));
}

/// What a hint must leave as it is: the channels' letters, in any order, and all digits.
std::pair<std::string, std::string> channels_and_digits(std::string_view spelling) {
  const std::string key(without_api(normalized(spelling)));
  std::string_view rest = key;
  std::pair<std::string, std::string> kept{take_run(rest, "rgba"), ""};
  std::sort(kept.first.begin(), kept.first.end());
  std::copy_if(key.begin(), key.end(), std::back_inserter(kept.second),
               [](char letter) { return letter >= '0' && letter <= '9'; });
  return kept;
}

std::vector<Spelling> own_spellings() {
  std::vector<Spelling> spellings;
  for (const FormatInfo& row : all_formats()) {
    const auto without = [](std::string_view prefix, std::string_view name) {
      return name.substr(std::min(prefix.size(), name.size()));
    };
    // A bare "rgba" more likely means rgba8 than GL_RGBA, so it gets a suggestion and no guess.
    const std::string_view short_gl = row.format == Format::rgba_unsized ? "" : without("GL_", row.gl_name);
    for (const std::string_view name :
         {row.name, row.gl_name, row.vulkan_name, row.dxgi_name, short_gl,
          without("VK_FORMAT_", row.vulkan_name), without("DXGI_FORMAT_", row.dxgi_name)}) {
      if (!name.empty()) spellings.push_back({name, row.format});
    }
  }
  return spellings;
}

[[noreturn]] void throw_unknown(std::string_view typed, std::vector<Spelling> spellings) {
  const auto [channels, digits] = channels_and_digits(typed.substr(0, 100));
  const bool says_float = mentions(without_api(normalized(typed)), "f");
  std::erase_if(spellings, [&](const Spelling& spelling) {
    const ChannelKind kind = info(spelling.format).kind;
    if (says_float && kind != ChannelKind::sfloat && kind != ChannelKind::depth) return true;
    const auto theirs = channels_and_digits(spelling.name);
    return theirs.first != channels || (!digits.empty() && theirs.second != digits);
  });
  const auto nearest = near_miss(typed, names_of(spellings));
  throw UsageError(unknown_name("format", typed, nearest ? name(spellings[*nearest].format) : "",
                                names_of(all_formats())));
}

}  // namespace

Format parse_format(std::string_view typed) {
  const std::string key = without_gl_vendor(normalized(typed));
  static const std::vector<Spelling> spellings = own_spellings();
  for (const std::span<const Spelling> list :
       {std::span<const Spelling>(spellings), std::span<const Spelling>(other_names)}) {
    for (const Spelling& spelling : list) {
      if (normalized(spelling.name) == key) return spelling.format;
    }
  }
  std::string_view bare = without_api(key);
  for (const Spelling& lacking : lacking_names) {
    if (bare.starts_with(lacking.name)) throw_lacking(typed, lacking.format);
  }
  for (const Spelling& lacking : lacking_gl_names) {
    if (key == lacking.name) throw_lacking(typed, lacking.format);
  }
  if (contains(Names{"rgba32", "rgb32", "bgra32", "argb32"}, bare))
    throw UsageError(
        fmt::format("{} can count a pixel's bits or a channel's. Write rgba8 for 4 bytes, or rgba32f for 16",
                    quote(typed)));
  take_ending(bare, "pack32");
  const bool is_typeless_name = take_ending(bare, "typeless");
  std::optional<Channels> channels = read_type(bare);
  if (channels && channels->kind == ChannelKind::sint) {
    const Channels normalised{channels->order, channels->bits, ChannelKind::snorm};
    if (distance(*channels, nearest_to(*channels)) > 0 && distance(normalised, nearest_to(normalised)) == 0)
      channels = normalised;
  }
  if (!channels) channels = read_channels(bare);
  if (!channels && is_typeless_name) channels = read_channels(std::string(bare) + "f");
  if (!channels || !contains(std::array{8, 16, 32, 64}, channels->bits)) throw_unknown(typed, spellings);
  const FormatInfo& nearest = nearest_to(*channels);
  if (is_typeless_name || distance(*channels, nearest) > 0) throw_lacking(typed, nearest.format);
  return nearest.format;
}

}  // namespace interopbench::harness
