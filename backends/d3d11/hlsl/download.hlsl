// Compute shader: copies level 0 of an image into a buffer, converting to the buffer's format.
// VARIANT: 0 a 2D image, 1 layers, 2 a 3D image.

#if VARIANT == 0
Texture2D<TEXEL> source : register(t0);
#define COORDINATES(at) int3((int2)at.xy, 0)
#elif VARIANT == 1
Texture2DArray<TEXEL> source : register(t0);
#define COORDINATES(at) int4((int3)at, 0)
#else
Texture3D<TEXEL> source : register(t0);
#define COORDINATES(at) int4((int3)at, 0)
#endif

// The declaration must name the kind of number that the view holds.
#if NORMALISED == 2
RWBuffer<snorm float4> target : register(u0);
#elif NORMALISED
RWBuffer<unorm float4> target : register(u0);
#else
RWBuffer<TEXEL> target : register(u0);
#endif

[numthreads(16, 16, 1)]
void main(uint3 at : SV_DispatchThreadID) {
  if (at.x < size.x && at.y < size.y) {
    TEXEL texel = source.Load(COORDINATES(at));
#if !INTEGER
    if (is_srgb != 0) texel.rgb = linear_to_srgb(texel.rgb);
#endif
    target[at.z * slice_texels + at.y * row_texels + at.x] = REORDER(texel);
  }
}
