// The map modes: what each one shows, and its scale, for the shader and the legend alike.

import { palette } from "../library/index.js";

export const mapModes = [
  "landscape",
  "hillshade",
  "elevation",
  "relief",
  "slope",
  "aspect",
  "contours",
  "wireframe",
] as const;
export const palettes = ["grey", "terrain", "topo"] as const;

export type MapMode = (typeof mapModes)[number];
export type Palette = (typeof palettes)[number];

type Range = readonly [low: number, high: number];

export interface Ramp {
  /** 256 RGBA colors, evenly spaced over `range`. */
  colors: Uint8Array;
  range: Range;
}

export interface Scale extends Ramp {
  /** For heights under the sea, where they have colors of their own. */
  sea?: Ramp;
}

const COLORS = 256;
/** The lowest third of the engine's topo palette is blue, for a sea. */
const TOPO_SEA_COLORS = COLORS / 2;
/** The margin below sea level: at least what rounding does to a height, and at most a hand's depth. */
const MARGIN = { ofHeight: 1e-5, ofRelief: 5e-4, mostMetres: 0.1 };
/** The end of the slope scale. */
const STEEPEST_DEGREES = 60;
const MOST_CONTOURS = 35;

const STOPS = {
  grey: [0x000000, 0xffffff],
  sea: [0x0a2458, 0x2468b8, 0x8ccdf0],
  // Lightness falls all the way, so that it reads without color too.
  slope: [0xf4f9e0, 0xb9dd94, 0xe9b949, 0xe0762f, 0xb5332f, 0x6d1d56, 0x241238],
  aspect: [0x4e6fd8, 0x3fb0b8, 0x6cbf5a, 0xc9cf4a, 0xf4c542, 0xee8a3c, 0xd9506a, 0x9656c0, 0x4e6fd8],
};
const ramps = new Map<string, Uint8Array>();

function blend(stops: number[]): Uint8Array {
  return Uint8Array.from({ length: 4 * COLORS }, (_, index) => {
    const along = ((index >> 2) / (COLORS - 1)) * (stops.length - 1);
    const channel = (stop: number) => ((stops[stop] ?? 0) >> (16 - 8 * (index & 3))) & 255;
    const from = channel(Math.floor(along));
    const to = channel(Math.ceil(along));
    return (index & 3) === 3 ? 255 : Math.round(from + (to - from) * (along % 1));
  });
}

type RampName = Palette | keyof typeof STOPS;

function makeColors(name: RampName): Uint8Array {
  if (name === "terrain") return palette(name, COLORS);
  if (name === "topo") return palette(name, TOPO_SEA_COLORS + COLORS).subarray(4 * TOPO_SEA_COLORS);
  return blend(STOPS[name]);
}

function ramp(name: RampName, low: number, high: number): Ramp {
  const colors = ramps.get(name) ?? makeColors(name);
  ramps.set(name, colors);
  return { colors, range: [low, high > low ? high : low + 1] };
}

/** The height below which ground counts as under the sea. At sea level itself, rounding would speckle a plain. */
export function waterlineOf([low, high]: Range, seaLevel: number): number {
  const rounding = MARGIN.ofHeight * Math.max(Math.abs(low), Math.abs(high), 1);
  return seaLevel - Math.max(rounding, Math.min(MARGIN.ofRelief * (high - low), MARGIN.mostMetres));
}

export function scaleOf(mode: MapMode, name: Palette, bounds: Range, seaLevel: number): Scale | undefined {
  if (mode === "hillshade") return ramp("grey", 0, 1);
  if (mode === "slope") return ramp(mode, 0, STEEPEST_DEGREES);
  if (mode === "aspect") return ramp(mode, 0, 360);
  if (mode !== "elevation" && mode !== "relief") return undefined;
  const [low, high] = bounds;
  const waterline = waterlineOf(bounds, seaLevel);
  if (name === "grey" || low >= waterline) return ramp(name, low, high);
  if (high < waterline) return ramp("sea", low, high);
  return { ...ramp(name, seaLevel, high), sea: ramp("sea", low, seaLevel) };
}

/** A round number of metres that gives 14 to 35 lines. */
export function contourInterval([low, high]: Range): number {
  const least = (high > low ? high - low : MOST_CONTOURS) / MOST_CONTOURS;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
