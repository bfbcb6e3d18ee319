// The objects of one kind on one tile. Those near the eye have a mesh of their own, with the finer model.

import {
  Box3,
  type BufferGeometry,
  InstancedMesh,
  MathUtils,
  Matrix4,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import type { Vector } from "../library/index.js";
import { WIDEST } from "../view/batches.js";
import { along, type Box, distanceTo } from "../view/box.js";
import type { Finish } from "./finish.js";
import { setBounds } from "./meshes.js";

/** By the last of an object's numbers. */
export const KINDS = ["broadleaf", "conifer", "bush", "rock", "standIn"] as const;
export type Kind = (typeof KINDS)[number];
export type Models = Record<"near" | "far", BufferGeometry>;

/** The numbers in a matrix, and the first of those that move it. */
const MATRIX = 16;
const FOOT = 12;
/** They are sorted again when the eye has moved by this share of the near range. */
const RESORTING = 0.1;
const UP = new Vector3(0, 1, 0);

export class Stand {
  readonly count: number;
  readonly #parent: Object3D;
  readonly #finish: Finish;
  readonly #models: Models;
  readonly #box: Box;
  readonly #far: InstancedMesh;
  /** While any may be near: their mesh, the matrices of all, and what they were sorted for. */
  #sorted: { near: InstancedMesh; all: Float32Array; eye: Vector; range: number } | undefined;

  /** `starts` says where each begins among the `objects`, which are as `Overview.objects` gives them. */
  constructor(
    parent: Object3D,
    finish: Finish,
    models: Models,
    objects: Float32Array,
    starts: number[],
    tallest: number,
  ) {
    this.count = starts.length;
    this.#parent = parent;
    this.#finish = finish;
    this.#models = models;
    const { matrices, feet } = matricesOf(objects, starts);
    feet.expandByScalar(WIDEST * tallest);
    this.#box = { low: feet.min.toArray(), high: feet.max.toArray() };
    this.#far = this.#addMesh(models.far);
    this.#far.instanceMatrix.array.set(matrices);
  }

  /** Those within `range` of the eye are near. Gives whether anything has changed. */
  show(isWanted: boolean, eye: Vector, range: number): boolean {
    const far = this.#far;
    const wasWanted = far.visible;
    far.visible = isWanted;
    const sorted = this.#sorted;
    if (!isWanted || distanceTo(this.#box, eye) > range) {
      if (sorted) this.#join(sorted.all);
      return sorted !== undefined || isWanted !== wasWanted;
    }
    const drift = sorted && Math.hypot(...along(eye, sorted.eye, -1)) + Math.abs(range - sorted.range);
    if (drift !== undefined && drift < RESORTING * range) return false;
    this.#sort(eye, range);
    return true;
  }

  dispose(): void {
    for (const mesh of [this.#far, this.#sorted?.near]) mesh?.removeFromParent().dispose();
  }

  #addMesh(geometry: BufferGeometry): InstancedMesh {
    const mesh = this.#finish.coat(new InstancedMesh(geometry, [], this.count));
    mesh.matrixAutoUpdate = false;
    mesh.matrixWorldNeedsUpdate = true;
    setBounds(mesh, this.#box);
    this.#parent.add(mesh);
    return mesh;
  }

  #sort(eye: Vector, range: number): void {
    const far = this.#far;
    const near = this.#sorted?.near ?? this.#addMesh(this.#models.near);
    const all = this.#sorted?.all ?? (far.instanceMatrix.array as Float32Array).slice();
    this.#sorted = { near, all, eye, range };
    near.count = 0;
    far.count = 0;
    const gap = (at: number, axis: 0 | 1 | 2) => ((all[at + FOOT + axis] ?? 0) - eye[axis]) ** 2;
    for (let at = 0; at < all.length; at += MATRIX) {
      const mesh = gap(at, 0) + gap(at, 1) + gap(at, 2) < range ** 2 ? near : far;
      mesh.instanceMatrix.array.set(all.subarray(at, at + MATRIX), MATRIX * mesh.count++);
    }
    near.instanceMatrix.needsUpdate = true;
    far.instanceMatrix.needsUpdate = true;
  }

  #join(all: Float32Array): void {
    this.#sorted?.near.removeFromParent().dispose();
    this.#sorted = undefined;
    this.#far.count = this.count;
    this.#far.instanceMatrix.array.set(all);
    this.#far.instanceMatrix.needsUpdate = true;
  }
}

function matricesOf(objects: Float32Array, starts: number[]): { matrices: Float32Array; feet: Box3 } {
  const matrices = new Float32Array(MATRIX * starts.length);
  const feet = new Box3();
  const matrix = new Matrix4();
  const turn = new Quaternion();
  const lean = new Quaternion();
  const vector = new Vector3();
  const foot = new Vector3();
  for (const [index, at] of starts.entries()) {
    const [x = 0, y = 0, elevation = 0, scale = 0, rotation = 0, east = 0, south = 0] = objects.subarray(at);
    turn.setFromAxisAngle(UP, -MathUtils.degToRad(rotation));
    lean.setFromUnitVectors(UP, vector.set(east, Math.sqrt(Math.max(0, 1 - east ** 2 - south ** 2)), south));
    feet.expandByPoint(foot.set(x, elevation, y));
    matrix.compose(foot, lean.multiply(turn), vector.setScalar(scale)).toArray(matrices, MATRIX * index);
  }
  return { matrices, feet };
}
