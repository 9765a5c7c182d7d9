// Compares a part with the pattern. VARIANT: 0 a 2D image, 1 layers, 2 a 3D image, 3 a buffer.

layout(local_size_x = 16, local_size_y = 16) in;

layout(std430, binding = 2) buffer CheckCounters {
  uint checks;
  uint wrong_texels;
};

vec4 expected_video(uvec3 at) {
  float luma = float(pattern_word(SEED, at) & PLANE_MASK);
  uvec2 chroma = pattern_channels(pattern_word(SEED + 0x3C6EF372u, at / 2u)).xy & PLANE_MASK;
  return video_to_rgb(luma / PLANE_SCALE, vec2(chroma) / PLANE_SCALE) * SCALE;
}

uvec4 expected_codes(uvec3 at) {
  uvec4 codes = pattern_codes(at);
  if (TRANSFORM == 1u) return codes ^ MASK;
  if (TRANSFORM != 2u) return codes;
  uvec2 before = max(at.xy, 1u) - 1u;
  uvec2 after = min(at.xy + 1u, SIZE.xy - 1u);
  return (codes * 4u + 4u + pattern_codes(uvec3(before.x, at.yz)) + pattern_codes(uvec3(after.x, at.yz)) +
          pattern_codes(uvec3(at.x, before.y, at.z)) + pattern_codes(uvec3(at.x, after.y, at.z))) / 8u;
}

bool is_right(uvec3 at, uvec4 found) { return mix(found, uvec4(0u), equal(MASK, uvec4(0u))) == expected_codes(at); }
bool is_right(uvec3 at, ivec4 found) { return is_right(at, uvec4(found)); }

bool is_right(uvec3 at, vec4 found) {
  vec4 expected = TRANSFORM >= 3u ? expected_video(at) : vec4(expected_codes(at));
  precise vec4 codes = found * SCALE;
  // Written so that NaN fails.
  return all(mix(lessThanEqual(abs(codes - expected), vec4(TOLERANCE)), bvec4(true), equal(MASK, uvec4(0u))));
}

#if VARIANT == 3
layout(std430, binding = 3) readonly buffer Source { uint words[]; };

bool is_right(uvec3 at) {
  uint first_byte = (at.z * SLICE_TEXELS + at.y * ROW_TEXELS + at.x) * TEXEL_BYTES;
  uvec4 bits;
  vec4 values;
  for (int c = 0; c < 4; ++c) {
    uint bit = first_byte % 4u * 8u + OFFSET[c];
    bits[c] = bitfieldExtract(words[first_byte / 4u + bit / 32u], int(bit % 32u), int(BITS[c]));
    values[c] = BITS[c] == 32u ? uintBitsToFloat(bits[c])
                               : unpackHalf2x16(BITS[c] == 16u ? bits[c] : bits[c] << (15u - BITS[c])).x;
  }
  return IS_FLOAT ? is_right(at, values) : is_right(at, bits);
}
#else
#if VARIANT == 0
layout(binding = 0) uniform SAMPLER(2D) source;
#define COORDINATES(at) ivec2(at.xy)
#elif VARIANT == 1
layout(binding = 0) uniform SAMPLER(2DArray) source;
#define COORDINATES(at) ivec3(at.xy, LAYER)
#else
layout(binding = 0) uniform SAMPLER(3D) source;
#define COORDINATES(at) ivec3(at)
#endif

bool is_right(uvec3 at) {
  TEXEL found = texelFetch(source, COORDINATES(at), int(LEVEL));
#if !INTEGER
  if (IS_SRGB) found.rgb = linear_to_srgb(found.rgb);
#endif
  return is_right(at, found);
}
#endif

uvec3 spot_texel(uint index) {
  if (index == 0u) return SIZE - 1u;
  if (index == 1u) return uvec3(0u);
  uint word = pattern_word(SEED, uvec3(index, 0u, 0u));
  return uvec3(word, word >> 8, word >> 16) % SIZE;
}

void main() {
  uvec3 thread = gl_GlobalInvocationID;
  if (thread == uvec3(0u)) atomicAdd(checks, 1u);
  if (any(greaterThanEqual(thread, EVERY_TEXEL ? SIZE : uvec3(4u, 1u, 1u)))) return;
  if (!is_right(EVERY_TEXEL ? SIZE - 1u - thread : spot_texel(thread.x))) atomicAdd(wrong_texels, 1u);
}
