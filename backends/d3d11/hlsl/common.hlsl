// Stands before every shader, after the macros that struct Shader describes. The arithmetic is that
// of harness/kernels/pattern.hpp and of the GLSL shaders.

// PassConstants, then where a buffer's texels for this target begin.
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
};

#if INTEGER == 2
#define TEXEL int4
#elif INTEGER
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

uint pattern_word(uint its_seed, uint3 at) {
  uint word = its_seed + at.x * 0x1E3779B1u + at.y * 0x25EBCA77u + at.z * 0x42B2AE3Du;
  word = (word ^ (word >> 15)) * 0x2C1B3C6Du;
  return word ^ (word >> 13);
}

uint4 pattern_channels(uint word) {
  return uint4(word, (word >> 8) | (word << 24), (word >> 16) | (word << 16), (word >> 24) | (word << 8));
}

uint4 pattern_codes(uint3 at) { return pattern_channels(pattern_word(seed, at)) & mask; }

// Codes of an sRGB format are its stored values, so the hardware's conversions are undone.
float3 srgb_to_linear(float3 v) { return v <= 0.04045 ? v / 12.92 : pow(abs((v + 0.055) / 1.055), 2.4); }
float3 linear_to_srgb(float3 v) { return v <= 0.0031308 ? v * 12.92 : 1.055 * pow(abs(v), 1.0 / 2.4) - 0.055; }

// BT.709, limited range.
float4 video_to_rgb(float luma, float2 chroma) {
  float y = (luma - 16.0 / 255.0) * (255.0 / 219.0);
  float2 c = (chroma - 128.0 / 255.0) * (255.0 / 224.0);
  return saturate(float4(y + 1.5748 * c.y, y - 0.1873 * c.x - 0.4681 * c.y, y + 1.8556 * c.x, 1.0));
}

struct PointVertex {
  float4 position : SV_Position;
  nointerpolation TEXEL colour : COLOR;
};
