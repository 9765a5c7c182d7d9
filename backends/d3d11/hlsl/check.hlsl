// Compute shader: compares a part with the pattern. VARIANT: 0 a 2D image, 1 layers, 2 a 3D image, 3 a buffer.

// The number of checks, and then each thread's wrong texels. A counter for each thread needs no atomics, which
// Wine's compiler lacks.
RWBuffer<uint> counters : register(u0);

float4 expected_video(uint3 at) {
  float luma = (float)(pattern_word(seed, at) & plane_mask);
  uint2 chroma = pattern_channels(pattern_word(seed + 0x3C6EF372u, at >> 1)).xy & plane_mask;
  return video_to_rgb(luma / plane_scale, (float2)chroma / plane_scale) * scale;
}

uint4 expected_codes(uint3 at) {
  uint4 codes = pattern_codes(at);
  if (transform == 1) codes ^= mask;
  if (transform == 2) {
    uint2 before = max(at.xy, 1u) - 1u;
    uint2 after = min(at.xy + 1u, size.xy - 1u);
    codes = (codes * 4u + 4u + pattern_codes(uint3(before.x, at.yz)) + pattern_codes(uint3(after.x, at.yz)) +
             pattern_codes(uint3(at.x, before.y, at.z)) + pattern_codes(uint3(at.x, after.y, at.z))) >> 3;
  }
  return codes;
}

bool codes_are_right(uint3 at, uint4 found) { return all(found == expected_codes(at) || mask == 0); }

bool values_are_right(uint3 at, float4 found) {
  float4 expected = transform >= 3 ? expected_video(at) : (float4)expected_codes(at);
  // Written so that NaN fails.
  return all(abs(found * scale - expected) <= tolerance || mask == 0);
}

#if VARIANT == 3
Buffer<uint> words : register(t0);

bool is_right(uint3 at) {
  uint first_byte = (at.z * slice_texels + at.y * row_texels + at.x) * texel_bytes;
  uint4 widths = bits_and_offset & 255u;
  uint4 bit = (first_byte & 3u) * 8u + (bits_and_offset >> 8);
  uint4 index = (first_byte >> 2) + (bit >> 5);
  uint4 found = uint4(words[index.x], words[index.y], words[index.z], words[index.w]) >> (bit & 31u);
  found = widths == 32u ? found : found & ((1u << widths) - 1u);
  float4 values = widths == 32u ? asfloat(found) : f16tof32(widths == 16u ? found : found << (15u - widths));
  return is_float != 0 ? values_are_right(at, values) : codes_are_right(at, found);
}
#else
#if VARIANT == 0
Texture2D<TEXEL> source : register(t0);
#define COORDINATES(at) int3((int2)at.xy, (int)level)
#elif VARIANT == 1
Texture2DArray<TEXEL> source : register(t0);
#define COORDINATES(at) int4((int2)at.xy, (int)layer, (int)level)
#else
Texture3D<TEXEL> source : register(t0);
#define COORDINATES(at) int4((int3)at, (int)level)
#endif

bool is_right(uint3 at) {
  TEXEL found = source.Load(COORDINATES(at));
#if INTEGER
  return codes_are_right(at, (uint4)found);
#else
  if (is_srgb != 0) found.rgb = linear_to_srgb(found.rgb);
  return values_are_right(at, found);
#endif
}
#endif

uint3 spot_texel(uint index) {
  uint word = pattern_word(seed, uint3(index, 0, 0));
  return index == 0 ? size - 1u : index == 1 ? uint3(0, 0, 0) : uint3(word, word >> 8, word >> 16) % size;
}

// Last texel first, against the writer's order, so that a write which has not finished is seen.
uint3 swept_texel(uint index) {
  return size - 1u - uint3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
}

[numthreads(CHECK_GROUP, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  // Constants that did not arrive read as zeros, and would pass any texel.
  if (thread.x == 0 && size.x != 0) counters[0] = counters[0] + 1;
  uint count = every_texel != 0 ? size.x * size.y * size.z : 4;
  // No resource has more texels, and the loop must end whatever the constants hold.
  count = min(count, 0x80000000u);
  uint wrong = 0;
  [loop] for (uint i = thread.x; i < count; i += CHECK_THREADS) {
    if (!is_right(every_texel != 0 ? swept_texel(i) : spot_texel(i))) ++wrong;
  }
  if (wrong != 0) counters[thread.x + 1] = counters[thread.x + 1] + wrong;
}
