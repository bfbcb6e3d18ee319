// Where a road's corners lie, and what it is like at a pixel, before any light. `Surface.roadMesh` explains their numbers.

/** Goes after `heights`. `HOSTED` in a scene with other things on it, a road cannot be drawn much nearer to hide the ground. */
export const roadCorner = /* glsl */ `
// Of a stretch on the ground, from its center line. It is never thinner than a pixel or so.
vec3 draped(vec3 position, vec3 toEdge, float focalLength) {
  position.y = heightBetween(position.xz / cellSize);
  float away = length(fromEye(position.xz / cellSize, position.y));
  position += toEdge * max(1.0, 0.8 * away / focalLength / length(toEdge));
#if defined(CLOSEUPS) || defined(HOSTED)
  // The edge of a sharp embankment lies below the deck, which would then show through.
  position.y = max(position.y, heightBetween(position.xz / cellSize));
#else
  position.y = heightBetween(position.xz / cellSize);
#endif
  return position;
}
`;

/** Goes after `land`. */
export const roadSurface = /* glsl */ `
uniform vec4 roadColor;

// The albedo is linear. It lies so many metres above the ground, and has that share of the daylight there.
struct Road { vec3 albedo; float opacity, above, daylight; };

Road roadAt(vec3 position, vec3 normal, float finish, float across) {
  vec2 place = position.xz / cellSize;
  float above = position.y - heightBetween(place);
  bool isOnGround = finish > 2.5;
  bool isPaving = isOnGround || finish < 0.5;
  vec2 at = normal.y > 0.5 ? position.xz : vec2(position.x + position.z, position.y);
  float grit = texture(crags, at / 23.0).z + texture(crags, at / 3.1).z - 1.0;
  float ruts = 1.0 - smoothstep(0.0, 0.25, abs(abs(across) - 0.42));
  // Packed gravel is greyer than the verge of the same earth.
  vec3 gravel = mix(roadColor.rgb, vec3(dot(roadColor.rgb, vec3(0.31))), 0.6);
  vec3 color = isPaving ? gravel * (0.95 + 0.14 * ruts) : vec3(0.66, 0.64, 0.6);
  // Daylight fades within a tunnel.
  float daylight = isOnGround ? 1.0 : isPaving ? smoothstep(-7.0, 0.0, above) : finish > 1.5 ? 0.05 : 1.0;
  float edge = 1.0 - smoothstep(0.8, 1.0, abs(across) + 0.15 * grit);
  float opacity = isOnGround ? roadColor.a * edge * step(0.5, colorAt(place).a) : 1.0;
  return Road(linear(color * (1.0 + 0.2 * grit)), opacity, above, daylight);
}
`;
