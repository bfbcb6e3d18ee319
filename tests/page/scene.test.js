// An exported scene, as three.js loads and draws it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { decode } from "fast-png";
import { init } from "terrasketch";
import { root } from "../../scripts/shell.js";
import { featuresOf } from "../helpers.js";
import { HOLE, village } from "../scenes.js";
import { serveFolder, startBrowser } from "./studio.js";

/** In metres. Within a steep cell, two flat triangles lie this far from the curved ground. */
const BETWEEN_SAMPLES = 1.5;

await init();
const browser = await startBrowser();
const three = await serveFolder(`${root}/node_modules/three`);
after(() => browser.close().finally(three.close));

/** Runs in the page. It draws the map from above, a pixel for each sample, in the sun that a hillshade has. */
async function inspect({ width, height, cellSize, rays }) {
  const THREE = await import("three");
  const { GLTFLoader } = await import("/examples/jsm/loaders/GLTFLoader.js");
  const { scene } = await new GLTFLoader().loadAsync("/scene.glb");
  scene.updateMatrixWorld();
  const hits = rays.map(([name, x, z]) => {
    const ray = new THREE.Raycaster(new THREE.Vector3(x, 1000, z), new THREE.Vector3(0, -1, 0));
    const [top] = scene.getObjectsByProperty("name", THREE.PropertyBinding.sanitizeNodeName(name));
    return ray.intersectObject(top)[0]?.point.y ?? null;
  });
  const half = cellSize / 2;
  const camera = new THREE.OrthographicCamera(-half, width * cellSize - half, half, half - height * cellSize, 1, 2000);
  camera.position.y = 1000;
  camera.rotation.x = -Math.PI / 2;
  const sun = new THREE.DirectionalLight("white", Math.PI);
  sun.position.set(-1, Math.SQRT2, -1);
  scene.add(sun);
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(width, height);
  const draw = () => {
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL().split(",")[1];
  };
  scene.getObjectByName("Objects").visible = false;
  const wet = draw();
  scene.getObjectByName("Water").visible = false;
  for (const { material } of scene.getObjectByName("Ground").children)
    Object.assign(material, { map: null, needsUpdate: true });
  return { hits, wet, dry: draw() };
}

test("three.js finds a scene's ground, water and objects by ray, and lights it as the hillshade does", async () => {
  const project = village();
  const land = project.build();
  const { width, height, cellSize } = land;
  const { files, settings } = project.export("scene");
  const { lakes, objects } = featuresOf(project);
  const samples = Array.from({ length: 20 }, (_, at) => [(37 * at + 5) % (width - 1), (23 * at + 9) % (height - 1)]);
  const huts = objects.filter(({ kind }) => kind === "standIn").slice(0, 5);
  const places = samples.map((sample) => sample.map((cells) => cells * cellSize + 1e-3));
  const expected = [
    ...places.map((place) => [["Ground", ...place], land.heightAt(...place), settings.maxError + 0.01]),
    ...huts.map(({ name, position: [x, y, z], scale }) => [[name, x + 0.1, z], y + 2 * scale, BETWEEN_SAMPLES]),
    [["Water", 20, 30], 0, 0],
    [["Water", 800, 1100], lakes[0].level, 1e-3],
  ];

  const page = await browser.browser.newPage();
  const problems = [];
  page.on("console", (message) => /THREE\./.test(message.text()) && problems.push(message.text()));
  const body = `<script type="importmap">{ "imports": { "three": "/build/three.module.js" } }</script>`;
  await page.route("**/host", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.route("**/scene.glb", (route) => route.fulfill({ body: Buffer.from(files[0].bytes) }));
  await page.goto(`${three.origin}/host`);
  const rays = [...expected.map(([ray]) => ray), ["Ground", ...HOLE]];
  const { hits, wet, dry } = await page.evaluate(inspect, { width, height, cellSize, rays });
  assert.deepEqual(problems, []);
  assert.equal(hits.pop(), null);
  for (const [at, [ray, wanted, slack]] of expected.entries())
    assert.ok(hits[at] !== null && Math.abs(hits[at] - wanted) <= slack, `${ray}: ${hits[at]} is not ${wanted}`);

  const [water, ground] = [wet, dry].map((text) => decode(Buffer.from(text, "base64")));
  const [red, , blue] = water.data.subarray(water.channels * (2 * width + 2));
  assert.ok(blue > red + 30);
  const linear = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;
  const misses = Array.from(land.hillshade().slice(), (light, cell) =>
    Math.abs(linear(ground.data[ground.channels * cell + 1]) - light),
  ).sort((one, other) => one - other);
  // Roads and the hole cover a few samples.
  const miss = misses[Math.floor(0.95 * misses.length)];
  assert.ok(miss < 0.03, `the light is off by ${miss}`);
});
