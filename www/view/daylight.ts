// The colors of the sun and the sky, by the sun's height.

import type { Vector } from "../library/index.js";

/** Degrees above the horizon, and clockwise from north. */
export interface Sun {
  altitude: number;
  azimuth: number;
}

export function towardSun({ altitude, azimuth }: Sun): Vector {
  const up = (altitude * Math.PI) / 180;
  const round = (azimuth * Math.PI) / 180;
  return [Math.cos(up) * Math.sin(round), Math.sin(up), -Math.cos(up) * Math.cos(round)];
}

export function daylight(
  sun: Sun,
  strength: number,
): Record<"sunColor" | "skyColor" | "zenithColor" | "horizonColor", number[]> {
  const up = towardSun(sun)[1];
  // A low sun shines through more air, which takes out the blue.
  const air = 1 / (up + 0.05);
  const dusk = Math.exp(-16 * up * up);
  // As a camera would, the exposure opens up when the ground gets less light.
  const gain = strength / (0.56 + 0.66 * up);
  const blend = (day: number[], evening: number[]) =>
    day.map((value, channel) => value + ((evening[channel] ?? 0) - value) * dusk);
  return {
    sunColor: [0.01, 0.05, 0.125].map((loss) => 1.88 * gain * Math.exp(-loss * air * (1 + 1.3 * dusk))),
    skyColor: blend([0.31, 0.4, 0.56], [0.25, 0.28, 0.46]),
    zenithColor: blend([0.085, 0.2, 0.5], [0.035, 0.075, 0.22]),
    horizonColor: blend([0.56, 0.68, 0.82], [0.5, 0.3, 0.24]),
  };
}
