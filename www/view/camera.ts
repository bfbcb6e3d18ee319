// The camera in its four modes, in metres on glTF's axes: x east, y up, z south.

import { mat4, vec3 } from "gl-matrix";
import { clamp, sidesOf } from "../core/frame.js";
import type { Frame, Vector } from "../library/index.js";
import { along } from "./box.js";

export type CameraMode = "orbit" | "top" | "walk" | "globe";

/** All that the choice of patches and closeups needs of a camera. */
export type Viewer = Pick<Camera, "eye" | "focalLength" | "viewProjection" | "mode" | "globe">;

export const EYE_HEIGHT = 1.7;
/** Degrees from the top of the view to the bottom. From above it is so narrow that the map is true to scale. */
const FIELDS_OF_VIEW = { orbit: 30, top: 0.5, walk: 58, globe: 30 };
const PITCHES = {
  orbit: [0.03, Math.PI / 2],
  top: [Math.PI / 2, Math.PI / 2],
  walk: [-1.4, 1.4],
  globe: [-1.5, 1.5],
} as const;
const OPENING_ANGLES = {
  orbit: { yaw: 0.42, pitch: 0.56 },
  top: { yaw: 0, pitch: Math.PI / 2 },
  globe: { yaw: 0, pitch: 0.25 },
};
/** The room that a framed map gets, as a share of what it needs. Losing the tips of its side corners buys a larger model. */
const ROOM = { acrossOrbit: 0.8, acrossTop: 1.04, down: 1.05 };
/** At an angle the near corner looms, so the middle of the picture lies this share of the map nearer than its center. */
const LOOMING = 0.085;
/** As shares of the extent. */
const SPANS = { framedGlobe: 0.6, leastOfGlobe: 0.18, most: 3 };
const MOST_ZOOM = 1000;
/** The camera's distance, over the room that it keeps above the ground and over its near plane. */
const DISTANCE_OVER = { clearance: 20, nearPlane: 60 };
const WALKER = { nearMetres: 0.3, mostOpeningPitch: 0.2, pixelsAMetre: 10, metresAZoom: 60 };
/** Nearer the horizon than this sine, a pan would fly off. */
const LEAST_PAN_SINE = 0.3;
const CENTERING_ROUNDS = 4;
const RADIANS_A_PIXEL = 0.006;
/** The most of the globe's radius that its relief takes. */
const GLOBE_RELIEF = 0.035;

/** gl-matrix's own float32 arrays would blur positions on a large map. */
const doubles = (length: number) => new Array<number>(length).fill(0);

export class Camera {
  /** The canvas in CSS pixels. */
  width = 1;
  height = 1;
  /** The height of the ground or the water, at metres east and south. */
  floorAt: (x: number, z: number) => number = () => 0;
  #mode: CameraMode = "orbit";
  /** What the camera circles; or where a walker stands. */
  #target: Vector = [0, 0, 0];
  /** Half the view's height in metres, at the target. */
  #span = 1;
  /** Zero looks north. */
  #yaw = 0;
  #pitch = 0;
  #map = { east: 1, south: 1, low: 0, high: 0, extent: 1 };

  get mode(): CameraMode {
    return this.#mode;
  }

  get target(): Vector {
    return this.#target;
  }

  get span(): number {
    return this.#span;
  }

  /** In CSS pixels. */
  get focalLength(): number {
    return this.height / 2 / this.#slope;
  }

  /** The radius, the height that lies on it, and how much heights are shrunk. */
  get globe(): Vector {
    const { extent, low, high } = this.#map;
    return [extent / 2, (low + high) / 2, Math.min(1, (GLOBE_RELIEF * extent) / 2 / (high - low))];
  }

  /** Right, up and back, as the camera has them. */
  get axes(): [Vector, Vector, Vector] {
    const sinYaw = Math.sin(this.#yaw);
    const cosYaw = Math.cos(this.#yaw);
    const sinPitch = Math.sin(this.#pitch);
    const cosPitch = Math.cos(this.#pitch);
    return [
      [cosYaw, 0, -sinYaw],
      [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
      [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
    ];
  }

  get eye(): Vector {
    const [x, y, z] = along(this.#target, this.axes[2], this.#distance);
    if (this.#mode === "walk") return [x, this.floorAt(x, z) + EYE_HEIGHT, z];
    const clearance = this.#distance / DISTANCE_OVER.clearance;
    if (this.#mode !== "orbit" || y > this.#map.high + clearance) return [x, y, z];
    // It rides over a hill that is in its way, and eases off that beyond the map's edge.
    const outside = Math.hypot(x - clamp(x, 0, this.#map.east), z - clamp(z, 0, this.#map.south));
    return [x, Math.max(y, this.floorAt(x, z) + clearance - outside), z];
  }

  /** For offsets from the eye. */
  get viewProjection(): mat4 {
    const [, up, back] = this.axes;
    const { extent } = this.#map;
    const distance = this.#distance;
    const view = mat4.lookAt(doubles(16), [0, 0, 0], along([0, 0, 0], back, -1), up);
    const reach = Math.hypot(...along(this.#target, this.#center, -1)) + 2 * extent;
    const near =
      this.#mode === "walk" ? WALKER.nearMetres : Math.max(distance / DISTANCE_OVER.nearPlane, distance - reach);
    const angle = 2 * Math.atan(this.#slope);
    const aspect = this.width / this.height;
    const projection = mat4.perspective(doubles(16), angle, aspect, near, distance + reach + 10);
    return mat4.multiply(doubles(16), projection, view);
  }

  get #slope(): number {
    return Math.tan((FIELDS_OF_VIEW[this.#mode] * Math.PI) / 360);
  }

  get #distance(): number {
    return this.#mode === "walk" ? 0 : this.#span / this.#slope;
  }

  get #center(): Vector {
    const { east, south, low, high } = this.#map;
    return this.#mode === "globe" ? [0, 0, 0] : [east / 2, low + (high - low) / 8, south / 2];
  }

  setMap(frame: Frame, [low, high]: readonly [number, number]): void {
    const [east, south] = sidesOf(frame);
    this.#map = { east, south, low, high, extent: Math.max(east, south, high - low) };
  }

  /** Moves a walker to the same share of the way across a map of another size. */
  carryOnto(frame: Frame): void {
    const [east, south] = sidesOf(frame);
    const [x, y, z] = this.#target;
    this.#target = [(x * east) / this.#map.east, y, (z * south) / this.#map.south];
  }

  /** Fits the whole map in view. */
  frame(mode: Exclude<CameraMode, "walk">): void {
    const { east, south, low, high, extent } = this.#map;
    this.#mode = mode;
    this.#target = this.#center;
    this.#yaw = OPENING_ANGLES[mode].yaw;
    this.#pitch = OPENING_ANGLES[mode].pitch;
    const [right, up, back] = this.axes;
    const narrowing = this.height / this.width;
    const corners = [0, east].flatMap((x) => [0, south].map((z): Vector => [x, low, z]));
    corners.push([east / 2, high, 0]);
    if (mode === "orbit") this.step(0, -LOOMING * Math.max(east, south) * Math.min(1, 1 / narrowing));
    const spans = corners.map((corner) => {
      const offset = along(corner, this.#target, -1);
      const sideways =
        Math.abs(vec3.dot(offset, right)) * narrowing * (mode === "orbit" ? ROOM.acrossOrbit : ROOM.acrossTop);
      return vec3.dot(offset, back) * this.#slope + Math.max(sideways, ROOM.down * Math.abs(vec3.dot(offset, up)));
    });
    this.#span = mode === "globe" ? SPANS.framedGlobe * extent * Math.max(1, narrowing) : Math.max(...spans);
    if (mode === "orbit") this.#centerOn(corners);
  }

  /** In perspective, the nearer side of the map reaches farther out. Each round leaves a fraction of the error. */
  #centerOn(corners: Vector[]): void {
    const offCenter = (pixels: number[], length: number) => (Math.min(...pixels) + Math.max(...pixels) - length) / 2;
    for (let round = 0; round < CENTERING_ROUNDS; round++) {
      const pixels = corners.map((corner) => this.project(corner));
      const across = pixels.map(({ x }) => x);
      const down = pixels.map(({ y }) => y);
      this.pan(-offCenter(across, this.width), -offCenter(down, this.height));
    }
  }

  /** Stands on the ground at `position`, and looks toward `sight`. */
  stand(position: Vector, sight: Vector): void {
    const [east, up, south] = along(sight, position, -1);
    this.#mode = "walk";
    this.#target = position;
    this.#yaw = Math.atan2(-east, -south);
    this.#pitch = -clamp(Math.atan2(up, Math.hypot(east, south)) / 2, 0, WALKER.mostOpeningPitch);
  }

  /** From above, this tilts into the orbit. */
  orbit(right: number, down: number): void {
    if (this.#mode === "top" && (right || down)) this.#mode = "orbit";
    const rate = this.#mode === "walk" ? -1 / this.focalLength : RADIANS_A_PIXEL;
    this.#yaw -= right * rate;
    const [lowest, highest] = PITCHES[this.#mode];
    this.#pitch = clamp(this.#pitch + down * rate, lowest, highest);
  }

  /** From above, north stays up. */
  turn(radians: number): void {
    if (this.#mode !== "top") this.#yaw += radians;
  }

  /** Slides over the ground, so that it follows a drag of so many pixels. */
  pan(right: number, down: number): void {
    const metres = (2 * this.#span) / this.height;
    if (this.#mode === "globe") this.orbit(right, down);
    else if (this.#mode === "walk") this.step(-right / WALKER.pixelsAMetre, down / WALKER.pixelsAMetre);
    else this.step(-right * metres, (down * metres) / Math.max(LEAST_PAN_SINE, Math.sin(this.#pitch)));
  }

  /** Moves level, by metres. A walker stops at the map's edge. */
  step(right: number, forward: number): void {
    const moved = along(this.#target, this.axes[0], right);
    const [x, y, z] = along(moved, [-Math.sin(this.#yaw), 0, -Math.cos(this.#yaw)], forward);
    const { east, south } = this.#map;
    this.#target = this.#mode === "walk" ? [clamp(x, 0, east), y, clamp(z, 0, south)] : [x, y, z];
  }

  /** Multiplies the distance by `factor`, while `anchor` stays where it is on screen. A walker steps instead. */
  zoom(factor: number, anchor: Vector = this.#target): void {
    const { extent } = this.#map;
    const isGlobe = this.#mode === "globe";
    if (this.#mode === "walk") {
      this.step(0, -WALKER.metresAZoom * Math.log(factor));
      return;
    }
    const span = clamp(
      this.#span * factor,
      isGlobe ? SPANS.leastOfGlobe * extent : extent / MOST_ZOOM,
      SPANS.most * extent,
    );
    if (!isGlobe) this.#target = along(anchor, along(this.#target, anchor, -1), span / this.#span);
    this.#span = span;
  }

  /** The direction from the eye through a pixel. */
  ray(x: number, y: number): Vector {
    const [right, up, back] = this.axes;
    const across = along([-back[0], -back[1], -back[2]], right, (x - this.width / 2) / this.focalLength);
    return along(across, up, (this.height / 2 - y) / this.focalLength);
  }

  /** The pixel at which a point on the map is drawn, and whether it is in front of the camera and of the globe. */
  project(point: Vector): { x: number; y: number; isAhead: boolean } {
    const [right, up, back] = this.axes;
    const isGlobe = this.#mode === "globe";
    const position = isGlobe ? this.#onGlobe(point) : point;
    const offset = along(position, this.eye, -1);
    const scale = -this.focalLength / vec3.dot(offset, back);
    return {
      x: this.width / 2 + vec3.dot(offset, right) * scale,
      y: this.height / 2 - vec3.dot(offset, up) * scale,
      isAhead: vec3.dot(offset, back) < 0 && !(isGlobe && vec3.dot(offset, position) > 0),
    };
  }

  #onGlobe([x, y, z]: Vector): Vector {
    const [radius, level, scale] = this.globe;
    const longitude = (x / this.#map.east - 0.5) * 2 * Math.PI;
    const latitude = (0.5 - z / this.#map.south) * Math.PI;
    const girth = Math.cos(latitude);
    const up: Vector = [girth * Math.sin(longitude), Math.sin(latitude), girth * Math.cos(longitude)];
    return along([0, 0, 0], up, radius + (y - level) * scale);
  }
}
