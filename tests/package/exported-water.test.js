// The maps and the mesh of water, and its lines in each engine's axes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { strFromU8 } from "fflate";
import { validateBytes } from "gltf-validator";
import { init } from "terrasketch";
import { Raycaster, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { fileNamed } from "../exported.js";
import { between, exportedWater } from "../water.js";
import { addRiver, plain } from "../wet-maps.js";

await init();

const project = plain();
project.addLayer({ operation: "hill", parameters: { x: 1000, y: 1000, radius: 500, height: -60 } });
project.addLayer({ operation: "lake", parameters: { x: 1000, y: 1000, outlet: false } });
addRiver(project, "Main", [500, 2000], [2500, 4100]);
const map = exportedWater(project);
const [lake] = map.lakes;
const [river] = map.rivers;
const midstream = between(river.points[0], river.points[1], 0.5);
const sampleAt = ([x, , y]) => Math.round(y / map.cellSize) * map.width + Math.round(x / map.cellSize);
const assertNear = (found, wanted, slack) => assert.ok(Math.abs(found - wanted) <= slack, `${found} is not ${wanted}`);

test("the maps of level and depth hold the metres of the water that was built", () => {
  const [levels, depths] = ["waterLevel", "waterDepth"].map((format) => {
    const { files, settings } = project.export(format);
    return Array.from(
      decode(files[0].bytes).data,
      (stored) => settings.min + (stored / 65_535) * (settings.max - settings.min),
    );
  });
  for (const [sample, ground] of map.heights.entries()) {
    const level = Number.isNaN(map.levels[sample]) ? ground : map.levels[sample];
    assertNear(levels[sample], level, 0.002);
    assertNear(depths[sample], level - ground, 0.002);
  }
  assertNear(levels[sampleAt([1000, 0, 1000])], lake.level, 0.002);
});

test("the map of flow points downstream, with green either way, and is still on a lake", () => {
  const signs = (green, place) => {
    const { data } = decode(project.export("flowDirection", { green }).files[0].bytes);
    return Array.from(data.subarray(3 * sampleAt(place)).subarray(0, 2), (part) => Math.sign(part - 128));
  };
  assert.deepEqual(signs("north", midstream), [1, -1]);
  assert.deepEqual(signs("south", midstream), [1, 1]);
  assert.deepEqual(signs("north", [1000, 0, 1000]), [0, 0]);
});

test("the water mesh is valid glTF, which faces up and lies at each surface's level", async () => {
  const bytes = project.export("water").files[0].bytes;
  assert.deepEqual(
    (await validateBytes(bytes)).issues.messages.filter(({ severity }) => severity < 2),
    [],
  );
  const { scene } = await new GLTFLoader().parseAsync(bytes.slice().buffer, "");
  const mesh = scene.getObjectByProperty("type", "Mesh");
  const levelAt = ([x, , y]) =>
    new Raycaster(new Vector3(x, 1000, y), new Vector3(0, -1, 0)).intersectObject(mesh)[0]?.point.y;
  assertNear(levelAt([1000, 0, 1000]), lake.level, 0.001);
  assertNear(levelAt(midstream), midstream[1], 0.05);
  assert.equal(levelAt([3000, 0, 500]), undefined);
});

test("Unity and Unreal get lakes and rivers in their own axes and units, where their steps put the mesh", () => {
  // How each imports glTF, and in Unity then turns it by half a turn.
  const imports = { unity: ([x, up, z]) => [x, up, -z], unreal: ([x, up, z]) => [100 * x, 100 * z, 100 * up] };
  for (const [engine, imported] of Object.entries(imports)) {
    const result = project.export(engine);
    const own = JSON.parse(strFromU8(fileNamed(result, "features.json")));
    const numbers = Object.fromEntries(
      result.steps.flatMap(({ figures }) => figures).map(({ label, value }) => [label, value]),
    );
    const unit = Math.abs(imported([1, 0, 0])[0]);
    for (const [axis, part] of imported(river.points[0]).entries()) {
      assertNear(own.rivers[0].points[0][axis], numbers[`Water mesh position ${"XYZ"[axis]}`] + part, 0.05 * unit);
    }
    assert.equal(numbers["Water mesh rotation Y"], engine === "unity" ? 180 : undefined);
    assertNear(own.rivers[0].widths[0], unit * river.widths[0], 0.01 * unit);
    assertNear(own.rivers[0].depths[0], unit * river.depths[0], 0.01 * unit);
    assertNear(own.lakes[0].level, unit * lake.level, 0.01 * unit);
  }
});
