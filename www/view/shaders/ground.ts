// The land, in the studio's own daylight.

import { air, waves } from "./air.js";
import { heights, overlays } from "./common.js";
import { holes } from "./holes.js";
import * as patch from "./patch.js";
import { surface } from "./surface.js";

export const vertex = heights + patch.vertex;

export const fragment = /* glsl */ `${air}${waves}${overlays}${surface}${holes}
uniform vec3 rockColor;
uniform float focalLength;
in vec2 place;
in vec3 offset;
in float height;
out vec4 pixel;

void main() {
  vec3 toEye = normalize(-offset) * axes(place);
  vec3 sunward = sun * axes(place);
  Surface ground = surfaceAt(place, vec3(place.x * cellSize, height, place.y * cellSize), focalLength / length(offset));
  // Seen from above, as their shadows are stored, a cliff is too thin to hold those of objects.
  vec2 seen = mix(openness(place), exposure(place), smoothstep(0.02, 0.2, ground.levelness));
  seen *= vec2(1.0, ground.skyShare);
  vec3 radiance = lit(ground.albedo, ground.normal, sunward, seen);
  // At a low angle a river mirrors its own banks.
  vec3 upward = mirrored(toEye, ground.wave);
  vec3 mirror = clearSky(upward) * mix(vec3(0.12, 0.16, 0.13), vec3(0.9), smoothstep(0.05, 0.5, upward.y));
  radiance = mix(radiance, glazed(radiance * 0.7, mirror * seen.y, ground.wave, toEye, sunward, seen.x), ground.water);
  vec3 shown = overlaid(seenThroughAir(radiance, offset, toEye), place);
#ifdef HOLES
  vec3 wall = mix(rockColor, vec3(0.4, 0.32, 0.25), 0.5) * (0.55 + 0.5 * ground.rockShade);
  float open = holeShare(colorAt(place).a);
  if (open > 0.0) shown = mix(shown, seenInHole(place, toEye, ground.upright, wall), open);
#else
  // The first hole shows at once, before there is a shader for its wall.
  shown = mix(shown, DARKNESS, holeShare(ground.solidity));
#endif
  pixel = vec4(shown, 1.0);
}
`;
