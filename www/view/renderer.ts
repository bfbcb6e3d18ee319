// Draws one frame. It holds everything that a lost context takes with it, so a restored one gets a new renderer.

import { setUniforms } from "twgl.js";
import type { Rectangle } from "../library/index.js";
import { scaleOf } from "./charts.js";
import { towardSun } from "./daylight.js";
import { FlowClock } from "./flow-clock.js";
import { Target } from "./gl.js";
import { chooseObjects, type Group, isSolid } from "./object-detail.js";
import type { ObjectSet } from "./object-set.js";
import { choosePatches, patchIndices, waterSheets } from "./patches.js";
import { type Flags, Programs, type Shaders } from "./programs.js";
import { qualities } from "./quality.js";
import { union } from "./queue.js";
import { magnification, type Ring, type Scene, setsInView, sightOf, uniformsOf } from "./scene.js";
import * as backdrop from "./shaders/backdrop.js";
import * as chart from "./shaders/chart.js";
import * as grass from "./shaders/grass.js";
import * as ground from "./shaders/ground.js";
import * as light from "./shaders/light.js";
import * as nearLight from "./shaders/near-light.js";
import { BATCH } from "./shaders/objects.js";
import { PATCH_QUADS } from "./shaders/patch.js";
import * as present from "./shaders/present.js";
import * as ring from "./shaders/ring.js";
import * as roads from "./shaders/roads.js";
import * as sides from "./shaders/sides.js";
import * as solids from "./shaders/solids.js";
import * as trees from "./shaders/trees.js";
import * as water from "./shaders/water.js";
import { nearLightSquare, objectShadowSquare } from "./squares.js";
import { Textures } from "./textures.js";

const DRAFT_LIGHT_SIZE = 257;
const WIREFRAME_QUAD_PIXELS = 6;
const PATCH_INDICES = 6 * PATCH_QUADS ** 2;
/** Every device can smooth edges with this many. */
const SAMPLES = 4;
/** Water is drawn this many steps of the depth buffer nearer, or the bed of a shallow would speckle it. */
const WATER_DEPTH_STEPS = 16;
/** How many times as large the ground's quads are drawn. */
const COARSENING = { walking: 2.5, draft: 1.5 };
/** Above the fast quality, even a small map's shadows are worked out this finely. */
const LEAST_LIGHT_SIZE = 1025;
/** From this many CSS pixels a metre on, the camera is close enough for fine detail. */
const CLOSE_MAGNIFICATION = 0.6;
const COPY_OPACITY = 0.45;
/** Along the squares on which objects, and a large map's small shapes, cast shadows. */
const OBJECT_SHADOWS = { texels: 2048, fastTexels: 1024 };
const NEAR_LIGHT = { texels: 1024, fastTexels: 512 };

export class Renderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #programs: Programs;
  readonly #textures: Textures;
  readonly #flowClock = new FlowClock();
  readonly #anisotropy: EXT_texture_filter_anisotropic | null;
  readonly #targets: Record<"still" | "draft" | "light" | "nearLight" | "objectShadows", Target>;
  /** The scene as last drawn, and the numbers that it was drawn with. */
  #drawn: Target | undefined;
  #uniforms: object = {};
  #flags: Flags = {};
  /** What the light was last worked out for. */
  #lit = { sky: "", size: 0 };
  #litNear = { key: "", nearSquare: [0, 0, 1] };
  #unlit: Rectangle | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#programs = new Programs(gl);
    this.#textures = new Textures(gl);
    this.#anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
    const still = new Target(gl, gl.RGBA8);
    const draft = new Target(gl, gl.RGBA8);
    this.#targets = {
      still,
      draft,
      light: new Target(gl, gl.RG8),
      nearLight: new Target(gl, gl.RG8),
      objectShadows: new Target(gl, gl.R8),
    };
    // Vertices have no data, since shaders place them by their index. Instances have four numbers.
    const quads = BATCH * (qualities.best.mostClumps + 1);
    const indices = new Uint16Array(PATCH_INDICES + 6 * quads);
    indices.set(patchIndices());
    for (let index = 0; index < 6 * quads; index++)
      indices[PATCH_INDICES + index] = 4 * Math.floor(index / 6) + ([0, 1, 3, 0, 3, 2][index % 6] ?? 0);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(0, 1);
    gl.depthFunc(gl.LEQUAL);
    gl.polygonOffset(0, -WATER_DEPTH_STEPS);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  }

  /** The ground has changed in `area`, or everywhere, and so have its shadows. */
  relight(area?: Rectangle): void {
    if (area) this.#unlit = union(area, this.#unlit ?? area);
    else this.#lit.sky = "";
    if (!area) this.#litNear.key = "";
  }

  /** Does the work that must come before a scene is drawn, until about `deadline`, and gives whether all is ready. */
  prepare(scene: Scene, deadline: number): boolean {
    const flags = flagsOf(scene);
    const wanted: [Shaders, Flags?][] = [[present], [backdrop], [sides], [ring]];
    if (scene.settings.mode !== "landscape") wanted.push([chart]);
    else wanted.push([light, { RICH: scene.quality !== "fast" }], [ground], [water]);
    if (scene.settings.mode === "landscape" && !scene.model.water.isEmpty) wanted.push([water, { INLAND: true }]);
    if (scene.settings.mode === "landscape" && flags.CLOSEUPS)
      wanted.push([nearLight, { RICH: scene.quality !== "fast" }]);
    if (showsRoads(scene)) wanted.push([roads]);
    for (const set of setsToDraw(scene)) {
      const shaders = isSolid(set) ? solids : trees;
      wanted.push([shaders]);
      if (flags.OBJECTS) wanted.push([shaders, { SHADOW: true }]);
    }
    if (flags.GRASS) wanted.push([grass]);
    const programs = wanted.map(([shaders, more]) => this.#programs.get(shaders, { ...flags, ...more }, deadline));
    while (!this.#textures.isReady && performance.now() < deadline) this.#textures.step();
    return this.#textures.isReady && programs.every(Boolean);
  }

  /** Draws into a texture, for `present`. Gives the number of triangles in the ground. */
  draw(scene: Scene): number {
    const gl = this.#gl;
    const { model, camera, settings, overlays, size, isDraft } = scene;
    const quality = qualities[scene.quality];
    const isLandscape = settings.mode === "landscape";
    const [crags, lumps] = this.#textures.grains;
    const scale = scaleOf(settings.mode, settings.palette, model.bounds, model.findings.seaLevel);
    const uniforms = uniformsOf(scene);
    const coarsening = (camera.mode === "walk" ? COARSENING.walking : 1) * (isDraft ? COARSENING.draft : 1);
    const quadPixels = settings.mode === "wireframe" ? WIREFRAME_QUAD_PIXELS : quality.quadPixels * coarsening;
    const range = [uniforms.floorLevel, Math.max(model.bounds[1], uniforms.seaLevel)] as const;
    const bounds = model.closeups?.widen(range) ?? range;
    const patches = choosePatches(model.frame, bounds, camera, quadPixels / camera.focalLength, model.closeups);
    model.closeups?.send();
    this.#flags = flagsOf(scene);
    this.#uniforms = {
      ...uniforms,
      ...patches.uniforms,
      crags,
      lumps,
      ramp: this.#textures.hold("ramp", scale?.colors),
      rampRange: scale?.range ?? [0, 1],
      seaRamp: this.#textures.hold("seaRamp", (scale?.sea ?? scale)?.colors),
      seaRampRange: (scale?.sea ?? scale)?.range ?? [0, 1],
      tint: this.#textures.hold("tint", overlays.tint),
      trace: this.#textures.hold("trace", overlays.trace?.image),
    };
    this.#filter(scene);
    gl.disable(gl.DEPTH_TEST);
    if (isLandscape) this.#light(scene);
    if (isLandscape) this.#lightNear(scene);
    const sight = sightOf(model, camera, settings, scene.quality);
    model.objects.aim(sight);
    const objects = sight ? setsToDraw(scene).flatMap((set) => chooseObjects(set, sight, scene)) : [];
    if (this.#flags.OBJECTS) this.#castShadows(scene, objects);

    this.#drawn = this.#targets[isDraft ? "draft" : "still"];
    this.#drawn.begin(...size, isDraft ? 1 : SAMPLES);
    gl.enable(gl.DEPTH_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#use(isLandscape ? ground : chart);
    gl.enable(gl.CULL_FACE);
    this.#drawPatches(patches.ground);
    if (showsRoads(scene)) {
      this.#use(roads);
      gl.enable(gl.BLEND);
      model.roads.draw();
      gl.disable(gl.BLEND);
    }
    gl.disable(gl.CULL_FACE);
    const hasSea = isLandscape && uniforms.hasSea;
    // A wall that faces the eye is in front of all ground. Testing its depth would only let the ground's edge speckle it.
    gl.depthFunc(camera.mode === "globe" ? gl.LEQUAL : gl.ALWAYS);
    for (const isWater of hasSea ? [true, false] : [false]) {
      this.#use(sides, { isWater });
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 2 * PATCH_QUADS + 2, this.#placeInstances(patches.walls));
    }
    gl.depthFunc(gl.LEQUAL);
    this.#drawObjects(objects);
    if (this.#flags.GRASS) {
      this.#use(grass);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, 3 * grass.BLADES_ACROSS ** 2, 4);
    }
    if (isLandscape) this.#drawWater(scene, hasSea, patches.ground);
    this.#use(backdrop);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    this.#drawn.end();
    return (patches.ground.length / 4) * (PATCH_INDICES / 3);
  }

  /** Copies the scene as last drawn to the canvas, with the brush on top. */
  present({ model, camera }: Scene, brush: Ring | undefined): void {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.disable(gl.DEPTH_TEST);
    this.#use(present, { scene: this.#drawn?.texture });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    if (!brush || camera.mode === "globe") return;
    const { radius, falloff, isSquare = false, copies = [] } = brush;
    const shared = { ...model.uniforms, isSquare, canvasSize: [camera.width, camera.height] };
    gl.enable(gl.BLEND);
    for (const center of [...copies, brush]) {
      const ringOpacity = center === brush ? 1 : COPY_OPACITY;
      this.#use(ring, { ...shared, brush: [center.x, center.y, radius, radius * (1 - falloff)], ringOpacity });
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 2 * ring.RING_SEGMENTS + 2, 3);
    }
    gl.disable(gl.BLEND);
  }

  #filter({ model, quality, isAnisotropic }: Scene): void {
    const gl = this.#gl;
    const { filtering } = qualities[quality];
    const name = this.#anisotropy?.TEXTURE_MAX_ANISOTROPY_EXT;
    const setAnisotropy = (target: GLenum) => name && gl.texParameterf(target, name, isAnisotropic ? filtering : 1);
    model.filter(filtering > 1, setAnisotropy);
    this.#textures.filter(Boolean(this.#flags.RICH), setAnisotropy);
  }

  /** Works the shadows out again where they are stale. All of them cost as much as several frames. */
  #light({ model, settings, quality, isDraft }: Scene): void {
    const gl = this.#gl;
    const { width, height } = model.frame;
    const sky = JSON.stringify([settings.sun, settings.clouds, model.findings.seaLevel, quality]);
    const samples = Math.max(width, height);
    const full = Math.min(
      qualities[quality].lightSize,
      quality === "fast" ? samples : Math.max(samples, LEAST_LIGHT_SIZE),
    );
    const isStale = sky !== this.#lit.sky || (!isDraft && this.#lit.size !== full);
    if (isStale) this.#lit = { sky, size: isDraft ? Math.min(full, DRAFT_LIGHT_SIZE) : full };
    const area = this.#unlit;
    this.#unlit = undefined;
    if (isStale || area) {
      const scale = (this.#lit.size - 1) / (samples - 1);
      const texels = (count: number) => Math.max(2, Math.round((count - 1) * scale) + 1);
      const lightSize = [texels(width), texels(height)] as const;
      this.#targets.light.begin(...lightSize);
      this.#use(light, { lightSize, sun: towardSun(settings.sun) }, { RICH: quality !== "fast" });
      if (area && !isStale) {
        const left = Math.floor(area.column * scale);
        const top = Math.floor(area.row * scale);
        gl.enable(gl.SCISSOR_TEST);
        gl.scissor(left, top, Math.ceil(area.width * scale) + 1, Math.ceil(area.height * scale) + 1);
      }
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.disable(gl.SCISSOR_TEST);
    }
    this.#addUniforms({ light: this.#targets.light.texture });
  }

  /** The same for a large map's closeups. On a slow device that waits for the camera to rest. */
  #lightNear(scene: Scene): void {
    const gl = this.#gl;
    const { model, settings, quality, isDraft } = scene;
    if (!model.closeups) return;
    const { cellSize, revision } = model.closeups;
    const target = this.#targets.nearLight;
    const nearSquare = nearLightSquare(scene, cellSize);
    const key = JSON.stringify([nearSquare, revision, settings.sun, quality]);
    if (key !== this.#litNear.key && !(isDraft && target.texture)) {
      const size = quality === "fast" ? NEAR_LIGHT.fastTexels : NEAR_LIGHT.texels;
      this.#litNear = { key, nearSquare };
      target.begin(size, size);
      this.#use(nearLight, { nearSquare }, { RICH: quality !== "fast" });
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    this.#addUniforms({ nearLight: target.texture, nearSquare: this.#litNear.nearSquare });
  }

  /** Draws the objects' shadows on a square of the map around the nearest. */
  #castShadows(scene: Scene, groups: Group[]): void {
    const gl = this.#gl;
    const size = scene.quality === "fast" ? OBJECT_SHADOWS.fastTexels : OBJECT_SHADOWS.texels;
    this.#addUniforms({ shadedSquare: objectShadowSquare(scene, size) });
    this.#targets.objectShadows.begin(size, size);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.#drawObjects(groups, { SHADOW: true });
    this.#addUniforms({ objectShadows: this.#targets.objectShadows.texture });
  }

  #drawObjects(groups: Group[], flags?: Flags): void {
    const gl = this.#gl;
    for (const { isSolid, quads, uniforms, placements } of groups) {
      this.#use(isSolid ? solids : trees, uniforms, flags);
      const instances = this.#placeInstances(placements);
      gl.drawElementsInstanced(gl.TRIANGLES, 6 * quads, gl.UNSIGNED_SHORT, 2 * PATCH_INDICES, instances);
    }
  }

  #drawWater({ model, camera }: Scene, hasSea: boolean, groundPatches: number[]): void {
    const gl = this.#gl;
    const isGlobe = camera.mode === "globe";
    const switches = [gl.BLEND, gl.POLYGON_OFFSET_FILL, ...(isGlobe ? [gl.CULL_FACE] : [])];
    for (const name of switches) gl.enable(name);
    if (hasSea || model.findings.lakes.length > 0) {
      this.#use(water);
      this.#drawPatches(isGlobe ? groundPatches : waterSheets(model, hasSea));
    }
    if (!model.water.isEmpty) {
      this.#use(water, { seconds: this.#flowClock.read(camera) }, { INLAND: true });
      // A river's mouth is level with the sea, and lies over it.
      gl.polygonOffset(0, -2 * WATER_DEPTH_STEPS);
      model.water.draw();
      gl.polygonOffset(0, -WATER_DEPTH_STEPS);
    }
    for (const name of switches) gl.disable(name);
  }

  #drawPatches(placements: number[]): void {
    const gl = this.#gl;
    gl.drawElementsInstanced(gl.TRIANGLES, PATCH_INDICES, gl.UNSIGNED_SHORT, 0, this.#placeInstances(placements));
  }

  /** Gives the number of instances. */
  #placeInstances(placements: number[]): number {
    this.#gl.bufferData(this.#gl.ARRAY_BUFFER, new Float32Array(placements), this.#gl.STREAM_DRAW);
    return placements.length / 4;
  }

  #addUniforms(uniforms: object): void {
    this.#uniforms = { ...this.#uniforms, ...uniforms };
  }

  #use(shaders: Shaders, uniforms: object = {}, flags?: Flags): void {
    const program = this.#programs.get(shaders, { ...this.#flags, ...flags });
    if (!program) throw new Error("a scene must be prepared before it is drawn");
    this.#gl.useProgram(program.program);
    setUniforms(program, { ...this.#uniforms, ...uniforms });
  }
}

function showsRoads({ model, camera, settings }: Scene): boolean {
  return settings.mode === "landscape" && camera.mode !== "globe" && !model.roads.isEmpty;
}

function setsToDraw(scene: Scene): ObjectSet[] {
  const { model, camera, settings } = scene;
  if (settings.mode !== "landscape" || camera.mode === "globe") return [];
  const inView = setsInView(scene);
  return model.objects.sets.filter((set) => set.hasSpecks || inView.includes(set));
}

function flagsOf(scene: Scene): Flags {
  const { model, camera, settings, overlays, quality, isDraft } = scene;
  const isWalking = camera.mode === "walk";
  const isClose = magnification(model, camera) > CLOSE_MAGNIFICATION;
  return {
    [settings.mode.toUpperCase()]: true,
    [camera.mode.toUpperCase()]: true,
    // Even a slow device shows fine detail once the camera rests close enough for it.
    RICH: quality !== "fast" || (isClose && !isDraft),
    MIRROR: quality === "best",
    ...model.flags,
    // These cost a quick device less than the pause to compile another variant.
    HORIZON: quality !== "fast" || camera.ray(0, 0)[1] > 0,
    OVERLAID: quality !== "fast" || Boolean(overlays.tint ?? overlays.trace ?? overlays.gridSpacing),
    OBJECTS: setsInView(scene).length > 0,
    GRASS: isWalking && settings.mode === "landscape" && !isDraft,
  };
}
