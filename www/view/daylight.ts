// The colors of the sun and the sky, by the sun's height.

import type { Vector } from "../library/index.js";

/** Degrees above the horizon, and clockwise from north. */
export interface Sun {
  altitude: number;
  azimuth: number;
}

/** Red, green and blue, by day and at dusk. */
const SKIES = {
  sky: { day: [0.31, 0.4, 0.56], evening: [0.25, 0.28, 0.46] },
  zenith: { day: [0.085, 0.2, 0.5], evening: [0.035, 0.075, 0.22] },
  horizon: { day: [0.56, 0.68, 0.82], evening: [0.5, 0.3, 0.24] },
};
/** What the air overhead takes of red, green and blue. */
const AIR_LOSSES = [0.01, 0.05, 0.125];
/** Keeps the air finite at the horizon. */
const AIR_CURVATURE = 0.05;
const DUSK = { brevity: 16, extraLoss: 1.3 };
/** The light on level ground: from the sky, and from a sun that is overhead. */
const EXPOSURE = { sky: 0.56, sun: 0.66 };
const SUN_BRIGHTNESS = 1.88;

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
  const air = 1 / (up + AIR_CURVATURE);
  const dusk = Math.exp(-DUSK.brevity * up * up);
  // As a camera would, the exposure opens up when the ground gets less light.
  const gain = strength / (EXPOSURE.sky + EXPOSURE.sun * up);
  const blend = ({ day, evening }: typeof SKIES.sky) =>
    day.map((value, channel) => value + ((evening[channel] ?? 0) - value) * dusk);
  return {
    sunColor: AIR_LOSSES.map((loss) => SUN_BRIGHTNESS * gain * Math.exp(-loss * air * (1 + DUSK.extraLoss * dusk))),
    skyColor: blend(SKIES.sky),
    zenithColor: blend(SKIES.zenith),
    horizonColor: blend(SKIES.horizon),
  };
}
