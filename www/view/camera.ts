// An orbiting camera, in metres on glTF's axes: x east, y up, z south.

import { mat4, vec3 } from "gl-matrix";
import type { Frame, Vector } from "../library/index.js";

const FIELD_OF_VIEW = (32 * Math.PI) / 180;
const LOWEST_PITCH = 0.03;
const RADIANS_A_PIXEL = 0.006;

/** gl-matrix's own float32 arrays would blur positions on a large map. */
const doubles = (length: number) => new Array<number>(length).fill(0);

export class Camera {
  /** The canvas in CSS pixels. */
  width = 1;
  height = 1;
  #target: Vector = [0, 0, 0];
  #distance = 1;
  /** Zero looks north. */
  #yaw = 0;
  #pitch = 0;
  #extent = 1;

  /** East, up and back, as the camera has them. */
  get #axes(): [Vector, Vector, Vector] {
    const [sinYaw, cosYaw] = [Math.sin(this.#yaw), Math.cos(this.#yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.#pitch), Math.cos(this.#pitch)];
    return [
      [cosYaw, 0, -sinYaw],
      [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
      [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
    ];
  }

  get eye(): Vector {
    return along(this.#target, this.#axes[2], this.#distance);
  }

  get viewProjection(): mat4 {
    const view = mat4.lookAt(doubles(16), this.eye, this.#target, this.#axes[1]);
    const [near, far] = [this.#distance / 50, 2 * this.#distance + 6 * this.#extent];
    const projection = mat4.perspective(doubles(16), FIELD_OF_VIEW, this.width / this.height, near, far);
    return mat4.multiply(doubles(16), projection, view);
  }

  /** Fits the whole map in view, at an angle or from above with north up. */
  frame({ width, height, cellSize }: Frame, [low, high]: readonly [number, number], isFromAbove: boolean): void {
    const [east, south] = [(width - 1) * cellSize, (height - 1) * cellSize];
    this.#extent = Math.max(east, south, high - low);
    this.#target = [east / 2, low + (high - low) / 8, south / 2];
    [this.#yaw, this.#pitch] = isFromAbove ? [0, Math.PI / 2] : [0.42, 0.62];
    const [right, up, back] = this.#axes;
    const slope = Math.tan(FIELD_OF_VIEW / 2);
    const corners = [0, east].flatMap((x) => [0, south].flatMap((z) => [low, high].map((y): Vector => [x, y, z])));
    const distances = corners.map((corner) => {
      const offset = along(corner, this.#target, -1);
      const across = Math.abs(vec3.dot(offset, right)) * (this.height / this.width);
      return vec3.dot(offset, back) + (1.04 * Math.max(across, Math.abs(vec3.dot(offset, up)))) / slope;
    });
    this.#distance = Math.max(...distances);
  }

  orbit(right: number, down: number): void {
    this.#yaw -= right * RADIANS_A_PIXEL;
    this.#pitch = Math.min(Math.PI / 2, Math.max(LOWEST_PITCH, this.#pitch + down * RADIANS_A_PIXEL));
  }

  turn(radians: number): void {
    this.#yaw += radians;
  }

  /** Slides over the ground, so that it follows a drag of so many pixels. */
  pan(right: number, down: number): void {
    const metres = (2 * this.#distance * Math.tan(FIELD_OF_VIEW / 2)) / this.height;
    const forward: Vector = [-Math.sin(this.#yaw), 0, -Math.cos(this.#yaw)];
    const moved = along(this.#target, this.#axes[0], -right * metres);
    this.#target = along(moved, forward, (down * metres) / Math.max(0.3, Math.sin(this.#pitch)));
  }

  /** Multiplies the distance by `factor`, while `anchor` stays where it is on screen. */
  zoom(factor: number, anchor: Vector = this.#target): void {
    const distance = Math.min(12 * this.#extent, Math.max(this.#extent / 300, this.#distance * factor));
    this.#target = along(anchor, along(this.#target, anchor, -1), distance / this.#distance);
    this.#distance = distance;
  }

  /** The direction from the eye through a pixel. */
  ray(x: number, y: number): Vector {
    const [right, up, back] = this.#axes;
    const scale = (2 * Math.tan(FIELD_OF_VIEW / 2)) / this.height;
    const across = along([-back[0], -back[1], -back[2]], right, (x - this.width / 2) * scale);
    return along(across, up, (this.height / 2 - y) * scale);
  }

  /** The pixel at which a point is drawn. */
  project(point: Vector): { x: number; y: number } {
    const [x = 0, y = 0] = vec3.transformMat4(doubles(3), point, this.viewProjection);
    return { x: ((1 + x) * this.width) / 2, y: ((1 - y) * this.height) / 2 };
  }
}

export function along(start: Vector, direction: Vector, distance: number): Vector {
  return [start[0] + direction[0] * distance, start[1] + direction[1] * distance, start[2] + direction[2] * distance];
}
