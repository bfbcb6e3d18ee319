// A TerrainObject in a host's scene: what it draws, how it follows edits, its rays, and what it frees.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { encode } from "fast-png";
import { openThreeHost } from "./three.js";

const { page, problems, close } = await openThreeHost();
after(close);

/** Runs `action` in the page, and then clears the scene of terrains. */
async function run(action, argument) {
  try {
    return await page.evaluate(action, argument);
  } finally {
    await page.evaluate(() => {
      for (const child of scene.children.filter((child) => child instanceof TerrainObject)) child.dispose();
    });
    assert.deepEqual(problems.splice(0), []);
  }
}

test("after each kind of edit it asks to be drawn, and looks as a new one does", async () => {
  const stripes = Uint8Array.from({ length: 4 * 8 * 8 }, (_, at) => (at % 4 === 3 || at % 32 < 16 ? 255 : 40));
  const results = await run(
    async (texture) => {
      const project = hills();
      const camera = cameraAt([480, 700, 1200], [480, 0, 480]);
      const terrain = await show(project, camera);
      const plain = Array.from({ length: 15 }, (_, index) => ({ name: `${index}`, color: "#508040" }));
      const striped = { name: "striped", texture: Uint8Array.from(texture), textureSize: 200, mask: square(0, 0, 500) };
      const points = [100, 400, 600, 900].map((x) => ({ x, y: 700, span: x === 400 ? "bridge" : "ground" }));
      const edits = {
        stroke: () => sculpt(project, { brush: "hill", radius: 200 }, 480, 480),
        undo: () => project.undo(),
        erosion: () => project.addLayer({ operation: "rivers" }),
        sea: () => project.update({ seaLevel: -10 }),
        road: () => project.addLayer({ operation: "path", parameters: { points, width: 30 } }),
        objects: () => project.addScatter({ name: "crates", kind: "standIn", spacing: 90, scale: [30, 40] }),
        materials: () => project.setMaterials([...plain, striped]),
        size: () => project.update({ size: 97 }),
        crop: () => project.crop({ x: 100, y: 0, width: 800, height: 500 }),
      };
      let shown = draw(camera);
      const results = {};
      for (const [name, edit] of Object.entries(edits)) {
        const before = shown;
        let changes = 0;
        const count = () => changes++;
        terrain.addEventListener("change", count);
        edit();
        await terrain.idle();
        terrain.removeEventListener("change", count);
        shown = draw(camera);
        terrain.visible = false;
        const fresh = await show(project, camera);
        results[name] = [changes > 0, shown.against(before) > 20, shown.against(draw(camera))];
        fresh.dispose();
        terrain.visible = true;
      }
      return results;
    },
    [...encode({ width: 8, height: 8, data: stripes })],
  );
  for (const [name, result] of Object.entries(results)) assert.deepEqual(result, [true, true, 0], name);
});

test("a stroke is in the next picture, uploads only its own ground, and leaves the host's textures alone", async () => {
  const result = await run(async () => {
    const project = hills({ size: 257 });
    const camera = cameraAbove(960);
    const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 2 });
    Object.assign(canvas.getContext("2d"), { fillStyle: "red" }).fillRect(0, 0, 1, 1);
    const map = new THREE.CanvasTexture(canvas);
    const sign = new THREE.Mesh(new THREE.PlaneGeometry(200, 400), new THREE.MeshBasicMaterial({ map }));
    scene.add(
      sign
        .translateX(100)
        .translateY(500)
        .translateZ(200)
        .rotateX(-Math.PI / 2),
    );
    await show(project, camera);
    const before = draw(camera);
    const stroke = project.beginStroke({ brush: "hill", radius: 60 });
    counts.texels = 0;
    // However busy the machine is, no deadline passes.
    performance.now = () => 0;
    stroke.moveTo({ x: 700, y: 700, time: 0 });
    const changed = draw(camera).against(before);
    const { texels } = counts;
    // The renderer is left flipping what it uploads.
    map.needsUpdate = true;
    renderer.initTexture(map);
    stroke.cancel();
    draw(camera);
    map.needsUpdate = true;
    const after = draw(camera);
    delete performance.now;
    sign.removeFromParent();
    return { changed, texels, sign: after.at(0.1, 0.02), left: after.against(before) };
  });
  assert.ok(result.changed > 20 && result.changed < 400, `${result.changed} pixels changed`);
  assert.ok(result.texels > 0 && result.texels < 257 ** 2 / 2, `${result.texels} texels were sent`);
  assert.deepEqual([result.sign, result.left], [[255, 0, 0], 0]);
});

test("a new look is whole in the next picture, however slow the machine", async () => {
  const reds = await run(async () => {
    const project = hills({ size: 257 });
    const camera = cameraAbove(960);
    await show(project, camera);
    let clock = performance.now();
    performance.now = () => (clock += 1000);
    project.setMaterials([{ name: "red", color: "#ff0000" }]);
    const { pixels } = draw(camera);
    delete performance.now;
    return pixels.filter(([red, green, blue]) => red > 2 * Math.max(green, blue)).length;
  });
  assert.equal(reds, 96 ** 2);
});

test("ground of many levels of detail has no cracks, and far less than all its triangles", async () => {
  const { empty, triangles } = await run(async () => {
    const project = new Project({ size: 1025, extent: 4000, seaLevel: -500 });
    project.addLayer({ operation: "noise", parameters: { amplitude: 3, wavelength: 20, octaves: 1 } });
    project.update({ treeDensity: 0, rainfall: 0 });
    // It looks down so steeply that a ray through a crack would stay beneath the ground.
    const camera = cameraAt([2000, 250, 3000], [2000, 0, 2700]);
    await show(project, camera);
    const { empty } = draw(camera);
    project.dispose();
    return { empty, triangles: renderer.info.render.triangles };
  });
  assert.equal(empty, 0);
  assert.ok(triangles > 2000 && triangles < 1024 ** 2 / 4, `${triangles} triangles`);
});

test("rays meet the true ground where it is drawn, however it is placed, and miss holes and the map's sides", async () => {
  const result = await run(async () => {
    const project = hills();
    project.setHoles(square(420, 420, 120));
    const camera = cameraAbove(960);
    const terrain = await show(project, camera);
    const picture = draw(camera);
    const down = (x, z, ...range) => cast(terrain, [x, 500, z], [0, -1, 0], ...range).length;
    const { height, normal } = project.surface.probe(195, 705);
    const plain = {
      hole: [picture.isEmptyAt(0.5, 0.5), down(480, 480)],
      ground: [picture.isEmptyAt(0.3, 0.5), down(288, 480)],
      missed: [
        down(-5, 480),
        down(288, 480, 0, 100),
        down(288, 480, 700),
        cast(terrain, [-50, -200, 9], [1, 0, 0]).length,
      ],
    };
    terrain.position.set(-3000, 40, 700);
    terrain.rotation.set(0.3, 2, 0);
    terrain.scale.set(0.5, 2, 0.25);
    const [from, point] = [height + 400, height].map((y) => terrain.localToWorld(new THREE.Vector3(195, y, 705)));
    const [hit, ...others] = cast(terrain, from.toArray(), point.clone().sub(from).toArray());
    const hole = terrain.localToWorld(new THREE.Vector3(480, project.surface.heightAt(480, 480), 480));
    const isEmptyToward = (target) => draw(cameraAt(from.toArray(), target.toArray())).isEmptyAt(0.5, 0.5);
    return {
      plain,
      errors: [
        hit.point.distanceTo(point),
        hit.distance - from.distanceTo(point),
        hit.normal.angleTo(new THREE.Vector3(...normal)),
      ],
      placed: [hit.object === terrain, others.length, isEmptyToward(point), isEmptyToward(hole)],
    };
  });
  assert.deepEqual(result.plain, { hole: [true, 0], ground: [false, 1], missed: [0, 0, 0, 0] });
  for (const error of result.errors) assert.ok(Math.abs(error) < 0.05, `${result.errors}`);
  assert.deepEqual(result.placed, [true, 0, false, true]);
});

test("objects stand where the project has them, and the host's light, fog and shadows fall on the ground", async () => {
  const result = await run(async () => {
    const project = new Project({ size: 65, extent: 960, seaLevel: -500 });
    project.setMaterials([{ name: "grey", color: "#c0c0c0" }]);
    project.update({ treeDensity: 0 });
    project.addLayer({ operation: "hill", parameters: { x: 200, y: 480, radius: 120, height: 600 } });
    const id = project.addScatter({
      name: "crates",
      kind: "standIn",
      spacing: 60,
      scale: [20, 30],
      mask: square(0, 750, 960),
    });
    const camera = cameraAbove(960);
    const terrain = await show(project, camera);
    const drawn = [];
    const matrix = new THREE.Matrix4();
    terrain.traverseVisible((part) => {
      for (let index = 0; part.isInstancedMesh && index < part.count; index++) {
        const { elements } = part.getMatrixAt(index, matrix);
        const bearing = (Math.round((Math.atan2(-elements[8], elements[10]) * 180) / Math.PI) + 360) % 360;
        drawn.push(String([elements[12], elements[14], elements[13], bearing]));
      }
    });
    const numbers = project.objectsOf(id);
    const listed = Array.from({ length: numbers.length / 8 }, (_, index) => numbers.subarray(8 * index));

    // The hill is out of this camera's sight, and its shadow is not.
    const narrow = cameraAbove(100).translateX(500).translateY(-430);
    const brightness = () => draw(narrow).at(0.5, 0.5)[1];
    const lit = brightness();
    sun.position.set(-1000, 1000, 0);
    Object.assign(sun.shadow.camera, { left: -999, right: 999, top: 999, bottom: -999, far: 4000 });
    sun.castShadow = renderer.shadowMap.enabled = true;
    const shaded = brightness();
    terrain.castShadow = false;
    const unshaded = brightness();
    sun.castShadow = renderer.shadowMap.enabled = false;
    scene.fog = new THREE.Fog("blue", 1, 2);
    const fogged = draw(narrow).at(0.5, 0.5);
    scene.fog = null;
    return { drawn, listed: listed.map(([x, y, z, , turn]) => String([x, y, z, turn])), lit, shaded, unshaded, fogged };
  });
  assert.ok(result.listed.length > 10);
  assert.deepEqual(result.drawn.sort(), result.listed.sort());
  assert.ok(result.shaded < 0.75 * result.lit, `${result.shaded} in the shade, and ${result.lit} in the sun`);
  assert.deepEqual([result.unshaded, result.fogged], [result.lit, [0, 0, 255]]);
});

test("a world shows each piece of ground once while its chunks come, with no cracks, and follows the camera", async () => {
  const result = await run(async () => {
    const world = new World({ landscape: "dunes", cellSize: 16 });
    const x = 3e6;
    const side = 2048;
    const camera = cameraAt([x, 500, 2800], [x, 0, 2700]);
    const terrain = new TerrainObject(world, { renderer, camera, quality: "fast", reach: 3600 });
    const sidesShown = () => {
      const grounds = terrain.getObjectsByProperty("name", "ground");
      return grounds.map(({ boundingBox }) => boundingBox.max.x);
    };
    const areas = [];
    terrain.addEventListener("change", () => areas.push(sidesShown().reduce((sum, side) => sum + side ** 2, 0)));
    scene.add(terrain);
    await terrain.idle();
    camera.position.y = terrain.heightAt(x, 2800) + 200;
    await terrain.idle();
    // The highest step on the west border of the finest chunks, from its lower side.
    const finest = terrain
      .getObjectsByProperty("name", "ground")
      .filter(({ boundingBox }) => boundingBox.max.x === side);
    const west = Math.min(...finest.map(({ parent }) => parent.position.x));
    const stepAt = (z) => terrain.heightAt(west + 0.01, z) - terrain.heightAt(west - 0.01, z);
    const [z] = Array.from({ length: 128 }, (_, row) => side + 16 * row).sort(
      (a, b) => stepAt(b) ** 2 - stepAt(a) ** 2,
    );
    const step = stepAt(z);
    const y = terrain.heightAt(west, z);
    const close = cameraAt([west - 10 * step, y + 15 * Math.abs(step), z], [west, y, z]);
    Object.assign(close, { near: Math.abs(step) }).updateProjectionMatrix();
    const empty = [draw(camera).empty, draw(close).empty];
    const levels = new Set(sidesShown()).size;
    const [hit] = cast(terrain, [x, 2000, 2800], [0, -1, 0]);
    const column = Math.floor(x / side);
    const height = world.chunk({ column, row: 1, size: 129 }).heightAt(x - side * column, 2800 - side);
    const settled = areas.splice(0);
    camera.position.x += 20_000;
    await terrain.idle();
    const moved = [terrain.heightAt(x, 2800) === undefined, terrain.heightAt(x + 20_000, 2800) !== undefined];
    terrain.dispose();
    world.dispose();
    return {
      step,
      empty,
      levels,
      error: hit.point.y - height,
      areas: settled.map((area) => area / (2 * side) ** 2),
      moved,
    };
  });
  assert.deepEqual([result.empty, result.levels, result.moved], [[0, 0], 2, [true, true]]);
  assert.ok(Math.abs(result.step) > 0.05 && Math.abs(result.error) < 0.01, `${result.step}, ${result.error}`);
  // A chunk that was shown with its parts, or gave way before they had all come, would add or take a share of one.
  assert.deepEqual(
    result.areas,
    result.areas.map(Math.round).sort((a, b) => a - b),
  );
  assert.ok(result.areas.at(-1) <= 9);
});

test("a large map sharpens around the camera, and rays meet that ground", async () => {
  const { hit, sharp, overview, empty } = await run(async () => {
    const project = new Project({ size: 16_385, extent: 16_384, seaLevel: -500 });
    project.addLayer({ operation: "noise", parameters: { amplitude: 2, wavelength: 20, octaves: 1 } });
    project.update({ treeDensity: 0, rainfall: 0 });
    const camera = cameraAt([8072, 12, 8072], [8072, 0, 8070]);
    const terrain = await show(project, camera);
    const [sharp] = project.build({ window: { column: 8072, row: 8072, width: 2, height: 2 } }).heights;
    const hit = cast(terrain, [8072, 99, 8072], [0, -1, 0])[0].point.y;
    const result = { hit, sharp, overview: project.surface.heightAt(8072, 8072), empty: draw(camera).empty };
    project.dispose();
    return result;
  });
  assert.ok(Math.abs(hit - sharp) < 0.01 && Math.abs(overview - sharp) > 0.1, `${[hit, sharp, overview]}`);
  assert.equal(empty, 0);
});

test("it comes back after a lost context, and dispose frees all that it made but not its source", async () => {
  const result = await run(async () => {
    const project = hills({ seaLevel: 0 });
    project.addScatter({ name: "crates", kind: "standIn", spacing: 90, scale: [30, 40] });
    const world = new World({ landscape: "dunes" });
    const camera = cameraAt([480, 700, 1200], [480, 0, 480]);
    const first = await show(project, camera);
    const before = draw(camera);
    const next = (name) =>
      new Promise((resolve) => renderer.domElement.addEventListener(name, () => setTimeout(resolve), { once: true }));
    const loser = renderer.getContext().getExtension("WEBGL_lose_context");
    await Promise.all([next("webglcontextlost"), loser.loseContext()]);
    await Promise.all([next("webglcontextrestored"), loser.restoreContext()]);
    await first.idle();
    const restored = draw(camera).against(before);
    first.dispose();

    const held = () => [
      counts.alive,
      renderer.info.memory.geometries,
      renderer.info.memory.textures,
      renderer.info.programs.length,
    ];
    const empty = held();
    const signals = [];
    for (const target of [project, renderer.domElement]) {
      target.addEventListener = (name, listener, options) => {
        signals.push(options.signal);
        EventTarget.prototype.addEventListener.call(target, name, listener, options);
      };
    }
    const terrains = [await show(project, camera), await show(world, camera, { reach: 100 })];
    delete renderer.domElement.addEventListener;
    draw(camera);
    project.update({ size: 33 });
    await terrains[0].idle();
    draw(camera);
    const full = held();
    project.addLayer({ operation: "rivers" });
    const waiting = terrains[0].idle();
    for (const terrain of terrains) terrain.dispose();
    await waiting;
    await project.refresh();
    const isListening = signals.map(({ aborted }) => !aborted);
    const sources = [project.surface.frame.width, world.chunk({ column: 0, row: 0, size: 5 }).width];
    world.dispose();
    return { restored, empty, full, left: held(), isListening, sources, drawn: draw(camera).empty };
  });
  assert.equal(result.restored, 0);
  assert.ok(result.full.every((count, index) => count > result.empty[index]));
  assert.deepEqual([result.left, result.sources, result.drawn], [result.empty, [33, 5], 96 ** 2]);
  assert.deepEqual(new Set(result.isListening), new Set([false]));
});

test("bad input is refused by name, and land that fails rejects every idle", async () => {
  const messages = await run(async () => {
    const project = hills();
    const world = new World({ landscape: "dunes" });
    const messageOf = (source, options) =>
      show(source, cameraAbove(960), options).then(
        () => "",
        ({ message }) => message,
      );
    const refused = await Promise.all([
      messageOf(project.build()),
      messageOf(project, { renderer: undefined }),
      messageOf(project, { quality: "high" }),
      messageOf(project, { camara: 1 }),
      messageOf(world, { reach: 1e9 }),
    ]);
    const failed = messageOf(world, { reach: 100 });
    world.dispose();
    const { defineOperation } = await import("terrasketch");
    defineOperation({ name: "broken", run: ({ heights }) => heights.fill(Number.NaN) });
    project.addLayer({ operation: "broken" });
    const { TerrainObject } = await import("terrasketch/three");
    const broken = new TerrainObject(project, { renderer });
    const askAgain = () => broken.idle().catch(({ message }) => message);
    return [...refused, await failed, await askAgain(), await askAgain()];
  });
  const expected = [
    /shows a Project or a World, but was given Terrain/,
    /renderer must be the WebGLRenderer/,
    /quality must be one of fast, good, best, but is high/,
    /no option "camara"/,
    /reach must be above 0 and at most \d+ metres/,
    /this World has been disposed/,
    /layer "Broken"/,
    /layer "Broken"/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(messages[index], pattern);
});
