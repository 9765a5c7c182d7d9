// Stands before every shader, after the macros that struct Shader describes. The arithmetic is that
// of harness/kernels/pattern.hpp and of the GLSL shaders.
//
// Wine 8 runs these in the tests. Its compiler has no functions, ?: or u suffix, and silently miscompiles loops
// and early returns. Hence the macros, and comparisons used as factors.

// PassConstants, then Span.
cbuffer Constants : register(b0) {
  uint4 mask;
  float4 scale;
  float4 code_step;
  uint4 bits_and_offset;
  uint3 size;
  uint texel_bytes;
  uint seed;
  uint layer;
  uint level;
  uint transform;
  float tolerance;
  uint is_srgb;
  uint is_float;
  uint every_texel;
  uint row_texels;
  uint slice_texels;
  uint plane_mask;
  float plane_scale;
  uint first_index;
  uint last_index;
};

#if INTEGER
#define TEXEL uint4
#else
#define TEXEL float4
#endif

// Between the order of a buffer's channels and the order of an image's, either way.
#if SWAP_RED_BLUE
#define REORDER(texel) (texel).bgra
#else
#define REORDER(texel) (texel)
#endif

// These two declare `name`.
#define PATTERN_WORD(name, its_seed, at_x, at_y, at_z) \
  uint name = (its_seed) + (at_x) * 0x1E3779B1 + (at_y) * 0x25EBCA77 + (at_z) * 0x42B2AE3D; \
  name = (name ^ (name >> 15)) * 0x2C1B3C6D; \
  name = name ^ (name >> 13)

#define VIDEO_TO_RGB(name, luma, chroma) \
  float video_y = ((luma) - 16.0 / 255.0) * (255.0 / 219.0); \
  float2 video_c = ((chroma) - 128.0 / 255.0) * (255.0 / 224.0); \
  float4 name = saturate(float4(video_y + 1.5748 * video_c.y, video_y - 0.1873 * video_c.x - 0.4681 * video_c.y, \
                                video_y + 1.8556 * video_c.x, 1.0))

#define PATTERN_CHANNELS(word) \
  uint4(word, (word >> 8) | (word << 24), (word >> 16) | (word << 16), (word >> 24) | (word << 8))

// Codes of an sRGB format are its stored values, so the hardware's conversions are undone.
#define SRGB_TO_LINEAR(v) \
  lerp(pow(abs((v + 0.055) / 1.055), 2.4), v / 12.92, (float3)(v <= 0.04045))
#define LINEAR_TO_SRGB(v) \
  lerp(1.055 * pow(max(v, 0.003), 1.0 / 2.4) - 0.055, v * 12.92, (float3)(v <= 0.0031308))

struct PointVertex {
  float4 position : SV_Position;
  nointerpolation TEXEL colour : COLOR;
};
