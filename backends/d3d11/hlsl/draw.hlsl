// Pixel shader: draws one texel to a pixel. VARIANT: 0 from a texture, 1 video planes, 2 a texel buffer,
// 3 points.

#if VARIANT == 0
Texture2D<TEXEL> source : register(t0);

TEXEL main(float4 position : SV_Position) : SV_Target { return source.Load(int3((int2)position.xy, 0)); }

#elif VARIANT == 1
Texture2D<float4> luma_plane : register(t0);
Texture2D<float4> chroma_plane : register(t1);

float4 main(float4 position : SV_Position) : SV_Target {
  float4 y = luma_plane.Load(int3((int2)position.xy, 0));
  float4 uv = chroma_plane.Load(int3((int2)(position.xy * 0.5), 0));
  return video_to_rgb(y.r, uv.rg);
}

#else
#if VARIANT == 2
Buffer<TEXEL> source : register(t0);

TEXEL main(float4 position : SV_Position) : SV_Target {
  TEXEL stored = source.Load((int)(first_index + (uint)position.y * size.x + (uint)position.x));
  TEXEL colour = REORDER(stored);
#else
TEXEL main(PointVertex input) : SV_Target {
  TEXEL colour = input.colour;
#endif
#if !INTEGER
  // A buffer has no sRGB view, so it gives the stored values.
  if (is_srgb != 0) colour.rgb = srgb_to_linear(colour.rgb);
#endif
  return colour;
}
#endif
