// What a TerrainObject asks of the project or the world that it shows. All is in the land's own metres.

import type { Camera, Group, WebGLRenderer } from "three";
import type { Vector } from "../library/index.js";
import type { Viewer } from "../view/camera.js";
import type { Quality } from "../view/quality.js";

/** What a land is given. */
export interface Setting {
  renderer: WebGLRenderer;
  quality: Quality;
  /** Holds its meshes. */
  parts: Group;
  viewerOf(camera: Camera): Viewer;
  /** Asks for `work` to be called. */
  wake(): void;
  fail(error: unknown): void;
}

export interface Land {
  /** Whether it has been edited since `work` was last called. */
  readonly isEdited: boolean;
  readonly hasWork: boolean;
  /** Whether a worker owes it anything. */
  readonly isWaiting: boolean;
  /** Why it cannot be built as it now is. */
  readonly failure?: Error;
  /** Works until about `deadline` on what `viewer` wants, and gives whether the picture has changed. */
  work(viewer: Viewer | undefined, deadline: number): boolean;
  /** Called just before the camera that it works for draws it. */
  face?(viewer: Viewer): void;
  heightAt(x: number, z: number): number | undefined;
  /** The metres between the finest samples. */
  readonly cellSize: number;
  /** `direction` is of unit length. */
  castRay(origin: Vector, direction: Vector): Vector | undefined;
  dispose(): void;
}

/** The ground's quads are drawn this many times as large as the studio's, as a host has a scene of its own to draw. */
export const COARSENING = 2;
