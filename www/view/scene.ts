// All that one frame shows, and the numbers that the shaders take from it.

import { extentOf, sidesOf } from "../core/frame.js";
import type { Vector } from "../library/index.js";
import { along, distanceTo } from "./box.js";
import type { Camera } from "./camera.js";
import { contourInterval, type MapMode, type Palette, waterlineOf } from "./charts.js";
import { daylight, type Sun, towardSun } from "./daylight.js";
import { materialUniforms } from "./materials.js";
import type { ObjectSet } from "./object-set.js";
import { canopyFading, type Sight, sightFrom } from "./object-tiles.js";
import { type Quality, qualities } from "./quality.js";
import type { TerrainModel } from "./terrain-model.js";

export interface Settings {
  mode: MapMode;
  palette: Palette;
  /** The landscape's sun, and that of the map modes, which by custom is in the north-west. */
  sun: Sun;
  mapSun: Sun;
  /** From a clear sky at 0 to an overcast one at 1. */
  clouds: number;
  quality: Quality | "auto";
}

export interface Ring {
  x: number;
  y: number;
  radius: number;
  falloff: number;
  isSquare?: boolean;
  /** The other centers, at which it is fainter. */
  copies?: { x: number; y: number }[];
}

/** A picture stretched over the whole map. */
export interface Trace {
  image: ImageBitmap;
  opacity: number;
}

export interface Overlays {
  tint?: ImageData;
  trace?: Trace;
  gridSpacing?: number;
}

export interface Scene {
  model: TerrainModel;
  camera: Camera;
  settings: Settings;
  overlays: Overlays;
  quality: Quality;
  isAnisotropic: boolean;
  /** The pixels to draw, across and down. */
  size: readonly [number, number];
  /** A frame on the move, on a device too slow to draw it in full. */
  isDraft: boolean;
}

/** As shares of the extent: the model's base below its lowest ground, and the clouds above its highest. */
const BASE_DEPTH = 0.025;
const CLOUD_CLEARANCE = 0.1;
/** How much the air hides over one extent. */
const HAZES = { orbit: 0.11, walk: 0.5, top: 0, globe: 0 };
/** A walker sees mostly the slopes that face the light, and would find the full sun glaring. */
const WALKER_DAYLIGHT = 0.8;
/** Draws the globe's sun toward the eye. */
const GLOBE_SUN_LIFT = 2.2;

/** The most CSS pixels that a metre of the map can take up. */
export function magnification({ frame, bounds }: TerrainModel, camera: Camera): number {
  const [east, south] = sidesOf(frame);
  const away = distanceTo({ low: [0, bounds[0], 0], high: [east, bounds[1], south] }, camera.eye);
  return camera.mode === "globe" ? 0 : camera.focalLength / Math.max(away, 1e-9);
}

/** None, where no objects are drawn. */
export function sightOf(model: TerrainModel, camera: Camera, { mode }: Settings, quality: Quality): Sight | undefined {
  if (mode !== "landscape" || camera.mode === "globe") return undefined;
  return sightFrom(camera, model.bounds, qualities[quality].leastObjectPixels);
}

/** The sets whose objects can be large enough to make out. */
export function setsInView({ model, camera, settings, quality }: Scene): ObjectSet[] {
  const least = qualities[quality].leastObjectPixels / magnification(model, camera);
  return settings.mode === "landscape" ? model.objects.sets.filter(({ look }) => look.tallest > least) : [];
}

/** The direction to the sun. On the globe it follows the camera, so that the side in view has daylight. */
export function sunOf({ camera, settings }: Scene): Vector {
  const [east, up, south] = towardSun(settings.mode === "landscape" ? settings.sun : settings.mapSun);
  if (camera.mode !== "globe") return [east, up, south];
  const [right, top, back] = camera.axes;
  const toward = along(along(along([0, 0, 0], right, east), top, -south), back, GLOBE_SUN_LIFT * up);
  return along([0, 0, 0], toward, 1 / Math.hypot(...toward));
}

export function uniformsOf(scene: Scene) {
  const { model, camera, settings, overlays } = scene;
  const { seaLevel } = model.findings;
  const [low, high] = model.bounds;
  const extent = extentOf(model.frame);
  const [right, up] = camera.axes;
  const { focalLength, mode } = camera;
  const waterline = waterlineOf(model.bounds, seaLevel);
  const floorLevel = low - BASE_DEPTH * extent;
  return {
    ...model.uniforms,
    ...materialUniforms(model.findings, model.findings.rules.country, model.textures),
    ...daylight(settings.mode === "landscape" ? settings.sun : settings.mapSun, mode === "walk" ? WALKER_DAYLIGHT : 1),
    extent,
    seaLevel,
    waterline,
    floorLevel,
    wallHeight: Math.max(seaLevel, low + (high - low) / 4) - floorLevel,
    hasSea: low < seaLevel,
    hasCoast: low < waterline,
    sun: sunOf(scene),
    eye: camera.eye,
    viewProjection: camera.viewProjection,
    rays: [
      ...along([0, 0, 0], right, camera.width / 2),
      ...along([0, 0, 0], up, camera.height / 2),
      ...along([0, 0, 0], camera.ray(camera.width / 2, camera.height / 2), focalLength),
    ],
    screenRight: right,
    focalLength,
    globe: camera.globe,
    // Only the air over the model counts, or stepping back from it would fog it.
    haze: [HAZES[mode] / extent, focalLength / magnification(model, camera), Math.max(low, seaLevel)],
    cloudiness: settings.clouds,
    cloudLevel: Math.max(high, seaLevel) + CLOUD_CLEARANCE * extent,
    canopyFading: canopyFading(setsInView(scene).map(({ look }) => look)),
    contourInterval: contourInterval(model.bounds),
    traceOpacity: overlays.trace?.opacity ?? 0,
    gridSpacing: overlays.gridSpacing ?? 0,
  };
}
