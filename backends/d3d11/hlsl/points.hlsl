// Vertex shader: one point for each texel of a vertex buffer, on the centre of its pixel.

PointVertex main(TEXEL texel : TEXCOORD, uint index : SV_VertexID) {
  float2 at = (float2((float)(index % size.x), (float)(index / size.x)) + 0.5) / (float2)size.xy;
  PointVertex result;
  result.position = float4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0.0, 1.0);
  result.colour = texel;
  return result;
}
