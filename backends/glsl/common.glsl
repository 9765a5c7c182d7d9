// Stands before every shader, for OpenGL and Vulkan alike. VARIANT and INTEGER are defined before it.
// The arithmetic is that of harness/kernels/pattern.hpp, and the constants are PassConstants.

#ifdef VULKAN
layout(push_constant) uniform Block { uvec4 constants[8]; };
#define VERTEX_INDEX gl_VertexIndex
#else
uniform uvec4 constants[8];
#define VERTEX_INDEX gl_VertexID
#endif

#define MASK constants[0]
#define SCALE uintBitsToFloat(constants[1])
#define STEP uintBitsToFloat(constants[2])
#define BITS (constants[3] & 255u)
#define OFFSET (constants[3] >> 8)
#define SIZE constants[4].xyz
#define TEXEL_BYTES constants[4].w
#define SEED constants[5].x
#define LAYER constants[5].y
#define LEVEL constants[5].z
#define TRANSFORM constants[5].w
#define TOLERANCE uintBitsToFloat(constants[6].x)
#define IS_SRGB (constants[6].y != 0u)
#define IS_FLOAT (constants[6].z != 0u)
#define EVERY_TEXEL (constants[6].w != 0u)
#define ROW_TEXELS constants[7].x
#define SLICE_TEXELS constants[7].y
#define PLANE_MASK constants[7].z
#define PLANE_SCALE uintBitsToFloat(constants[7].w)

#if INTEGER == 2
#define TEXEL ivec4
#define SAMPLER(kind) isampler##kind
#elif INTEGER
#define TEXEL uvec4
#define SAMPLER(kind) usampler##kind
#else
#define TEXEL vec4
#define SAMPLER(kind) sampler##kind
#endif

uint pattern_word(uint seed, uvec3 at) {
  uint word = seed + at.x * 0x1E3779B1u + at.y * 0x25EBCA77u + at.z * 0x42B2AE3Du;
  word = (word ^ word >> 15) * 0x2C1B3C6Du;
  return word ^ word >> 13;
}

uvec4 pattern_channels(uint word) {
  return uvec4(word, word >> 8 | word << 24, word >> 16 | word << 16, word >> 24 | word << 8);
}

uvec4 pattern_codes(uvec3 at) { return pattern_channels(pattern_word(SEED, at)) & MASK; }

// Codes of an sRGB format are its stored values, so the hardware's conversions are undone.
vec3 srgb_to_linear(vec3 v) {
  return mix(pow((v + 0.055) / 1.055, vec3(2.4)), v / 12.92, lessThanEqual(v, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 v) {
  return mix(1.055 * pow(v, vec3(1.0 / 2.4)) - 0.055, v * 12.92, lessThanEqual(v, vec3(0.0031308)));
}

// BT.709, limited range.
vec4 video_to_rgb(float luma, vec2 chroma) {
  float y = (luma - 16.0 / 255.0) * (255.0 / 219.0);
  vec2 c = (chroma - 128.0 / 255.0) * (255.0 / 224.0);
  return clamp(vec4(y + 1.5748 * c.y, y - 0.1873 * c.x - 0.4681 * c.y, y + 1.8556 * c.x, 1.0), 0.0, 1.0);
}
