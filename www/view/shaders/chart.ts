// The land as a map: one of the modes in charts.ts.

import { colorMap, gradient, heights, overlays } from "./common.js";
import { holes } from "./holes.js";
import * as patch from "./patch.js";

export const vertex = heights + patch.vertex;

export const fragment = /* glsl */ `${heights}${colorMap}${gradient}${overlays}${holes}
uniform sampler2D ramp, seaRamp;
// The values at each ramp's two ends.
uniform vec2 rampRange, seaRampRange;
uniform float contourInterval;
uniform bool hasCoast;
in vec2 place, lattice;
out vec4 pixel;

vec3 colorOn(sampler2D scale, vec2 ends, float value) {
  return textureLod(scale, vec2(((value - ends.x) / (ends.y - ends.x) * 255.0 + 0.5) / 256.0, 0.5), 0.0).rgb;
}

vec3 ramped(float value) {
  return colorOn(ramp, rampRange, value);
}

vec3 elevationColor(float height) {
  return height < waterline ? colorOn(seaRamp, seaRampRange, height) : ramped(height);
}

void main() {
  vec2 slope = gradient(place, sqrt(length(dFdx(place)) * length(dFdy(place))));
  float height = heightBetween(place);
  float steepness = length(slope);
  float shade = max(0.0, dot(normalize(vec3(-slope.x, 1.0, -slope.y)), sun * axes(place)));
#if defined(HILLSHADE)
  vec3 color = vec3(shade);
#elif defined(ELEVATION)
  vec3 color = elevationColor(height);
#elif defined(RELIEF)
  vec3 color = mix(vec3(shade), elevationColor(height), 0.45);
#elif defined(SLOPE)
  vec3 color = ramped(degrees(atan(steepness)));
#elif defined(ASPECT)
  // Level ground faces no way, and is grey.
  vec3 color = mix(vec3(0.62), ramped(mod(degrees(atan(-slope.x, slope.y + 1e-20)), 360.0)), smoothstep(0.0, 0.02, steepness));
#elif defined(CONTOURS)
  vec3 color = (height < waterline ? vec3(0.7, 0.84, 0.92) : vec3(0.97, 0.95, 0.89)) * (0.8 + 0.24 * shade);
  // A plain that lies exactly on a contour is not all line.
  float level = (height + seaLevel - waterline) / contourInterval;
  float line = max(0.55 * lines(level, 0.8), lines(level / 5.0, 1.5)) * step(1e-5, steepness);
  color = mix(color, height < waterline ? vec3(0.2, 0.42, 0.62) : vec3(0.52, 0.29, 0.12), line);
#else
  float line = max(max(lines(lattice.x, 0.7), lines(lattice.y, 0.7)), lines(lattice.x - lattice.y, 0.5));
  vec3 color = mix(vec3(0.07, 0.09, 0.12) + 0.16 * shade, vec3(0.5, 0.75, 0.9) * (0.45 + 0.65 * shade), line);
#endif
#if defined(ELEVATION) || defined(RELIEF) || defined(SLOPE) || defined(ASPECT)
  float fromCoast = abs(height - waterline) / max(fwidth(height), 1e-9);
  color = mix(color, vec3(0.05, 0.2, 0.36), 0.8 * max(0.0, 1.0 - fromCoast) * float(hasCoast) * step(1e-5, steepness));
#endif
  pixel = vec4(holed(overlaid(color, place), place), 1.0);
}
`;
