// All that lies behind the map: the sky, and the table that the model stands on.

import { air, waves } from "./air.js";
import { screen } from "./common.js";

export const vertex = screen;

export const fragment = /* glsl */ `${air}${waves}
// From a point on the screen, as x, y and 1, to the direction in which it lies.
uniform mat3 rays;
uniform float floorLevel, wallHeight;
uniform bool hasSea;
in vec2 share;
out vec4 pixel;

float fromBlock(vec2 metres) {
  vec2 halves = lastSample * cellSize / 2.0;
  vec2 outside = abs(metres - halves) - halves;
  return (length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0)) / extent;
}

void main() {
  vec3 direction = normalize(rays * vec3(share * 2.0 - 1.0, 1.0));
#ifdef GLOBE
  vec3 nearest = eye - direction * dot(eye, direction);
  float halo = exp(-max(0.0, length(nearest) / globe.x - 1.0) * 26.0) * (0.1 + smoothstep(-0.6, 0.8, dot(normalize(nearest), sun)));
  vec3 radiance = vec3(0.0035, 0.0045, 0.007) + mix(zenithColor, horizonColor, halo * 0.5) * halo * 0.7;
#else
  vec3 distant = clearSky(vec3(direction.x, 0.0, direction.z));
  float down = max(-direction.y, 1e-4);
#ifdef WALK
  // On foot the model's edge would spoil the sense of scale, so the sea or the haze goes on to the horizon.
  float away = max(1.0, eye.y - seaLevel) / down;
  vec3 origin = eye + direction * away;
  vec3 normal = ripples(origin.xz);
  vec3 sea = glazed(lit(linear(deepColor), normal, sun, vec2(1.0)), sky(origin, mirrored(-direction, normal)), normal, -direction, sun, 1.0);
  vec3 radiance = hasSea ? mix(distant, sea, exp(-haze.x * away)) : distant * mix(vec3(1.0), vec3(0.5, 0.6, 0.68), smoothstep(0.0, 0.2, down));
#else
  vec2 metres = eye.xz + direction.xz * max(0.0, eye.y - floorLevel) / down;
  float away = fromBlock(metres);
  float reach = wallHeight / max(sun.y, 0.2);
  // The shadow softens with distance from the wall.
  float shadow = 1.0;
  for (float part = 0.25; part <= 1.0; part += 0.25)
    shadow -= 0.25 * (1.0 - smoothstep(-0.035, 0.035, fromBlock(metres + sun.xz * reach * part)));
  float contact = 1.0 - 0.45 * exp(-max(away, 0.0) * 60.0) - 0.3 * exp(-max(away, 0.0) * 9.0);
  vec3 radiance = lit(vec3(0.036, 0.04, 0.047), vec3(0.0, 1.0, 0.0), sun, vec2(shadow * (0.25 + 0.75 * exp(-away * away * 2.0)), 1.2)) * contact;
  radiance = mix(radiance, distant, exp(-21.0 * down * down / (down + 0.03)));
#endif
#ifdef HORIZON
  vec3 above = sky(eye, direction) + sunColor * 0.00035 / (1.00002 - dot(direction, sun));
  if (direction.y > 0.0) radiance = above;
#endif
#endif
  // Noise of half a level breaks up the bands in a dark gradient.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  pixel = vec4(develop(radiance) + dither / 255.0, 1.0);
}
`;
