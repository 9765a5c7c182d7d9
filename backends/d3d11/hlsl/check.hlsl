// Vertex shader: compares one texel with the pattern. Its point is blended into the counters, one pixel, or lies
// outside it if it has nothing to add. VARIANT: 0 a 2D image, 1 layers, 2 a 3D image, 3 a buffer.

#if VARIANT == 0
Texture2D<TEXEL> source : register(t0);
#define COORDINATES int3((int)x, (int)y, (int)level)
#elif VARIANT == 1
Texture2DArray<TEXEL> source : register(t0);
#define COORDINATES int4((int)x, (int)y, (int)layer, (int)level)
#elif VARIANT == 2
Texture3D<TEXEL> source : register(t0);
#define COORDINATES int4((int)x, (int)y, (int)z, (int)level)
#endif

// Laid out as the PointVertex of a pixel shader that draws floats.
struct Counts {
  float4 position : SV_Position;
  nointerpolation float4 checks_and_wrong_texels : COLOR;
};

#if VARIANT == 3
Counts main(TEXEL stored : TEXCOORD, uint vertex : SV_VertexID) {
#else
Counts main(uint vertex : SV_VertexID) {
#endif
  uint index = first_index + vertex;
  uint x = index % row_texels;
  uint y = index % slice_texels / row_texels;
  uint z = index / slice_texels;

#if VARIANT == 3
  TEXEL found = REORDER(stored);
#else
  TEXEL found = source.Load(COORDINATES);
#if !INTEGER
  if (is_srgb != 0) found.rgb = LINEAR_TO_SRGB(found.rgb);
#endif
#endif

  PATTERN_WORD(word, seed, x, y, z);
  uint4 codes = PATTERN_CHANNELS(word) & mask;
  if (transform == 1) codes = codes ^ mask;
  if (transform == 2) {
    PATTERN_WORD(left, seed, x - (uint)(x != 0), y, z);
    PATTERN_WORD(right, seed, x + (uint)(x + 1 != size.x), y, z);
    PATTERN_WORD(above, seed, x, y - (uint)(y != 0), z);
    PATTERN_WORD(below, seed, x, y + (uint)(y + 1 != size.y), z);
    codes = (codes * 4 + 4 + (PATTERN_CHANNELS(left) & mask) + (PATTERN_CHANNELS(right) & mask) +
             (PATTERN_CHANNELS(above) & mask) + (PATTERN_CHANNELS(below) & mask)) >> 3;
  }

#if INTEGER
  float4 agrees = (float4)((found & mask) == codes);
#else
  float4 expected = (float4)codes;
  if (transform >= 3) {
    PATTERN_WORD(chroma_word, seed + 0x3C6EF372, x >> 1, y >> 1, z >> 1);
    uint4 samples = PATTERN_CHANNELS(chroma_word) & plane_mask;
    VIDEO_TO_RGB(colour, (float)(word & plane_mask) / plane_scale, (float2)samples.xy / plane_scale);
    expected = colour * scale;
  }
  // Written so that NaN fails.
  float4 agrees = max((float4)(abs(found * scale - expected) <= tolerance), (float4)(mask == 0));
#endif

  // The corner of a buffer is not one run of it.
  float covered = (float)(x < size.x) * (float)(y < size.y);
  float wrong = covered * (1.0 - agrees.x * agrees.y * agrees.z * agrees.w);
  float checks = (float)(index == last_index);
  Counts result;
  result.position = float4(4.0 - 4.0 * max(wrong, checks), 0.0, 0.0, 1.0);
  result.checks_and_wrong_texels = float4(checks, wrong, 0.0, 0.0);
  return result;
}
