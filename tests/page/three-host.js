// Runs in three.html: a small three.js scene with no terrain yet, and ways to look at it. All of it is on `window`.

import { init, Project, World } from "terrasketch";
import { TerrainObject } from "terrasketch/three";
import * as THREE from "three";

const SIDE = 96;
/** Nothing of the terrain's has this color. */
const BACKGROUND = [255, 0, 255];

/** The WebGL objects that are alive, and the texels that have been sent, whoever asked. */
const counts = { alive: 0, texels: 0 };
const gl = WebGL2RenderingContext.prototype;
const spy = (name, note) => {
  const call = gl[name];
  gl[name] = function (...values) {
    note(values);
    return call.apply(this, values);
  };
};
for (const kind of ["Texture", "Buffer", "VertexArray", "Program"]) {
  spy(`create${kind}`, () => counts.alive++);
  spy(`delete${kind}`, ([object]) => object && counts.alive--);
}
spy("texSubImage2D", (values) => (counts.texels += values.length > 7 ? values[4] * values[5] : 0));
spy("texSubImage3D", (values) => (counts.texels += values[5] * values[6] * values[7]));

const renderer = new THREE.WebGLRenderer();
renderer.setSize(SIDE, SIDE);
const sun = new THREE.DirectionalLight("white", 3);
const scene = new THREE.Scene().add(sun.translateX(-1), new THREE.AmbientLight());
scene.background = new THREE.Color(`rgb(${BACKGROUND})`);

/** It sees the square from the origin to `side` metres east and south, with north at the top. */
function cameraAbove(side) {
  const camera = new THREE.OrthographicCamera(-side / 2, side / 2, side / 2, -side / 2, 1, 5000);
  camera.position.set(side / 2, 3000, side / 2);
  return camera.rotateX(-Math.PI / 2);
}

function cameraAt(eye, target) {
  const camera = new THREE.PerspectiveCamera(50, 1, 1, 20_000);
  camera.position.set(...eye);
  camera.lookAt(...target);
  return camera;
}

/** Adds a terrain, and waits for it. */
async function show(source, camera, options) {
  const terrain = new TerrainObject(source, { renderer, camera, quality: "fast", ...options });
  scene.add(terrain);
  await terrain.idle();
  return terrain;
}

/** `at` takes shares of the way right and down. */
function draw(camera) {
  renderer.render(scene, camera);
  const { width, height } = renderer.domElement;
  const bytes = new Uint8Array(4 * width * height);
  renderer.getContext().readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  const pixels = Array.from({ length: width * height }, (_, index) => [...bytes.subarray(4 * index, 4 * index + 3)]);
  const isEmpty = (pixel) => String(pixel) === String(BACKGROUND);
  const at = (right, down) => pixels[Math.floor((1 - down) * height) * width + Math.floor(right * width)];
  const differs = (pixel, other) => pixel.some((value, channel) => Math.abs(value - other[channel]) > 3);
  return {
    pixels,
    at,
    isEmptyAt: (right, down) => isEmpty(at(right, down)),
    empty: pixels.filter(isEmpty).length,
    /** Counts the pixels that differ. */
    against: (other) => pixels.filter((pixel, index) => differs(pixel, other.pixels[index])).length,
  };
}

function cast(terrain, origin, direction, ...range) {
  const caster = new THREE.Raycaster(
    new THREE.Vector3(...origin),
    new THREE.Vector3(...direction).normalize(),
    ...range,
  );
  return caster.intersectObject(terrain);
}

function sculpt(project, settings, x, y) {
  const stroke = project.beginStroke(settings);
  stroke.moveTo({ x, y, time: 0 });
  stroke.end();
}

/** Bumpy land of 960 m. */
function hills(options) {
  const project = new Project({ size: 65, extent: 960, seaLevel: -500, ...options });
  project.addLayer({ operation: "noise", parameters: { amplitude: 60, wavelength: 300 } });
  project.update({ treeDensity: 0, rainfall: 0 });
  return project;
}

/** A mask of a square. */
const square = (x, y, side) => ({
  by: "outline",
  softness: 0,
  points: [0, 1, 3, 2].map((corner) => ({ x: x + side * (corner & 1), y: y + side * (corner >> 1) })),
});

Object.assign(window, { THREE, Project, World, TerrainObject, renderer, scene, sun, counts });
Object.assign(window, { cameraAbove, cameraAt, show, draw, cast, sculpt, hills, square, ready: init() });
