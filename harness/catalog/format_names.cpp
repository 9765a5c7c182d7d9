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
                                              {"float", 32, ChannelKind::sfloat}});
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
  if (kind == kinds.end()) return {};
  channels.kind = kind->second;
  return channels;
}

std::string order_of(const FormatInfo& row) {
  return row.offset[0] == 0 ? std::string("rgba", row.channels) : "bgra";
}

std::optional<Format> format_with(const Channels& wanted) {
  for (const FormatInfo& row : all_formats()) {
    if (row.kind == wanted.kind && row.bits[0] == wanted.bits && order_of(row) == wanted.order &&
        row.texel_bytes * 8 == row.channels * row.bits[0])
      return row.format;
  }
  return {};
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
  if (contains(Names{"rgba32", "rgb32", "bgra32", "argb32"}, bare))
    throw UsageError(
        fmt::format("{} can count a pixel's bits or a channel's. Write rgba8 for 4 bytes, or rgba32f for 16",
                    quote(typed)));
  take_ending(bare, "pack32");
  if (bare.ends_with("typeless")) {
    throw UsageError(
        fmt::format("{} is typeless, and of those interopbench has only rgba8-typeless, rgba16f-typeless and "
                    "r32f-typeless. For "
                    "another, name the format of its view: CUDA's documents list no typeless format among "
                    "those that it registers",
                    quote(typed)));
  }
  std::optional<Channels> channels = read_type(bare);
  if (channels && channels->kind == ChannelKind::sint && !format_with(*channels))
    channels->kind = ChannelKind::snorm;
  if (!channels) channels = read_channels(bare);
  const std::optional<Format> format = channels ? format_with(*channels) : std::nullopt;
  // A name that was understood is no misspelling of another format.
  if (!format)
    throw_unknown(typed,
                  channels && channels->bits > 0 &&
                          (std::string_view("rgba").starts_with(channels->order) || channels->order == "bgra")
                      ? std::vector<Spelling>{}
                      : spellings);
  return *format;
}

}  // namespace interopbench::harness
