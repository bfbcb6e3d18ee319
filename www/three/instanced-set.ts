// One set of objects as instanced meshes, a few for each tile.

import { BufferAttribute, BufferGeometry, Group, type Object3D } from "three";
import { objectModel } from "../library/index.js";
import { OBJECT_FIELDS } from "../view/batches.js";
import type { Viewer } from "../view/camera.js";
import type { Quality } from "../view/quality.js";
import { BATCH } from "../view/shaders/objects.js";
import { type SetLayout, TiledSet } from "../view/tiled-set.js";
import { Finish, Uniforms } from "./finish.js";
import { objects } from "./shadings.js";
import { KINDS, type Kind, type Models, Stand } from "./stand.js";

/**
 * For each quality: the CSS pixels at which a set's tallest object starts to shrink away, those from which it has its
 * near model, and the most of a set that are drawn. A whole model costs more than the studio's one quad.
 */
export const DETAILS: Record<Quality, { leastPixels: number; nearPixels: number; most: number }> = {
  fast: { leastPixels: 7, nearPixels: 120, most: 30_000 },
  good: { leastPixels: 4, nearPixels: 50, most: 120_000 },
  best: { leastPixels: 3, nearPixels: 30, most: 400_000 },
};
/** Tiles that are no longer wanted are kept until the set holds this many times what it may draw. */
const KEPT = 1.5;
const NO_FADING = [1e30, 2e30];

interface SetFinish {
  finish: Finish;
  uniforms: Uniforms;
}

/** They outlast the sets, which every build makes anew. three.js would otherwise compile its shader again each time. */
export class SetFinishes {
  readonly #all = new Map<number, SetFinish>();

  of(id: number): SetFinish {
    const uniforms = this.#all.get(id)?.uniforms ?? new Uniforms();
    const own = this.#all.get(id) ?? { uniforms, finish: new Finish(objects, [uniforms], { vertexColors: true }) };
    this.#all.set(id, own);
    return own;
  }

  keepOnly(sets: TiledSet[]): void {
    for (const [id, { finish }] of this.#all)
      if (!sets.some(({ look }) => look.id === id) && this.#all.delete(id)) finish.dispose();
  }

  dispose(): void {
    this.keepOnly([]);
  }
}

export class InstancedSet extends TiledSet {
  readonly #quality: Quality;
  readonly #group = new Group();
  readonly #finish: SetFinish;
  readonly #models = new Map<Kind, Models & { color: number }>();
  readonly #placed = new Map<number, Stand[]>();

  constructor(layout: SetLayout, quality: Quality, finishes: SetFinishes) {
    super(layout, DETAILS[quality].most);
    this.#quality = quality;
    this.#finish = finishes.of(layout.look.id);
  }

  override get hasSpecks(): boolean {
    return false;
  }

  /** Readies its uniforms for the camera that it is placed for. */
  face({ eye, focalLength }: Viewer): void {
    const { tallest, kind } = this.look;
    this.#finish.uniforms.set({
      placedFor: eye,
      fading: this.fading ?? NO_FADING,
      vanishing: (tallest * focalLength) / DETAILS[this.#quality].leastPixels,
      variety: Number(kind !== "standIn"),
    });
  }

  /** Shows the tiles that are wanted, each object as finely as its distance calls for. Gives whether any has changed. */
  show(parent: Object3D, viewer: Viewer): boolean {
    const { eye, focalLength } = viewer;
    if (!this.#group.parent) parent.add(this.#group);
    this.face(viewer);
    const wanted = new Set(this.wanted.map(({ tile }) => tile));
    const nearRange = (this.look.tallest * focalLength) / DETAILS[this.#quality].nearPixels;
    let held = 0;
    for (const stands of this.#placed.values()) for (const { count } of stands) held += count;
    let hasChanged = false;
    for (const [tile, stands] of this.#placed) {
      for (const stand of stands) hasChanged = stand.show(wanted.has(tile), eye, nearRange) || hasChanged;
      if (wanted.has(tile) || held <= KEPT * this.capacity * BATCH) continue;
      for (const { count } of stands) held -= count;
      this.drop(tile);
    }
    return hasChanged;
  }

  dispose(): void {
    for (const tile of this.#placed.keys()) this.drop(tile);
    for (const { near, far } of this.#models.values()) for (const geometry of [near, far]) geometry.dispose();
    this.#group.removeFromParent();
  }

  protected place(tile: number, objects: Float32Array): void {
    const indices = KINDS.map((): number[] => []);
    for (let at = 0; at < objects.length; at += OBJECT_FIELDS) indices[objects[at + OBJECT_FIELDS - 1] ?? 0]?.push(at);
    const stands = KINDS.flatMap((kind, index) => {
      const own = indices[index] ?? [];
      if (own.length === 0) return [];
      const models = this.#modelsOf(kind, this.look.colors[index] ?? 0);
      return new Stand(this.#group, this.#finish.finish, models, objects, own, this.look.tallest);
    });
    this.#placed.set(tile, stands);
  }

  protected override drop(tile: number): void {
    super.drop(tile);
    for (const stand of this.#placed.get(tile) ?? []) stand.dispose();
    this.#placed.delete(tile);
  }

  /** A new color is given to the same geometries, as stale tiles still have them. */
  #modelsOf(kind: Kind, color: number): Models {
    const models = this.#models.get(kind) ?? { near: new BufferGeometry(), far: new BufferGeometry(), color: -1 };
    this.#models.set(kind, models);
    if (models.color === color) return models;
    models.color = color;
    for (const detail of ["near", "far"] as const) {
      const model = objectModel({ kind, color: `#${color.toString(16).padStart(6, "0")}`, detail });
      models[detail].dispose();
      models[detail]
        .setIndex(new BufferAttribute(model.indices, 1))
        .setAttribute("position", new BufferAttribute(model.positions, 3))
        .setAttribute("normal", new BufferAttribute(model.normals, 3))
        .setAttribute("color", new BufferAttribute(model.colors, 3));
    }
    return models;
  }
}
