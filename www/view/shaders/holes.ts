// Holes in the ground: a clean edge, a wall beneath it, and darkness.

/** Goes after `colorMap`. */
export const holes = /* glsl */ `
const vec3 DARKNESS = vec3(0.012, 0.011, 0.012);

// How much of the pixel is in a hole.
float holeShare(float solidity) {
  return clamp(0.5 + (0.5 - solidity) / max(fwidth(solidity), 1e-4), 0.0, 1.0);
}

float solidityAt(vec2 place) {
  lookCloser(place, 0.0);
  return closerColor(textureLod(colors, onColorMap(place), 0.0)).a;
}

// Follows the ray on beneath the ground. Where it soon meets the hole's wall, a little light still falls on that.
vec3 seenInHole(vec2 place, vec3 toEye, vec3 normal, vec3 wall) {
  const int STEPS = 6;
  float depth = max(1.5 * colorStride, 0.004 * extent / cellSize);
  vec2 stride = -toEye.xz / max(dot(toEye, normal), 0.3) * depth / float(STEPS);
  float before = solidityAt(place);
  float met = float(STEPS);
  for (int step = 0; step < STEPS; step++) {
    float solidity = solidityAt(place + stride * float(step + 1));
    if (solidity >= 0.5) met = min(met, float(step) + clamp((0.5 - before) / max(solidity - before, 1e-4), 0.0, 1.0));
    before = solidity;
  }
  float light = 1.0 - met / float(STEPS);
  return DARKNESS + wall * light * light * min(1.0, 4.0 * length(stride) / depth);
}

// For what has no wall to show.
vec3 holed(vec3 color, vec2 place) {
  return mix(color, DARKNESS, holeShare(colorAt(place).a));
}
`;
