// What the view asks of the engine, and keeps, for materials and objects. Its GPU is a stand-in that only counts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project } from "terrasketch";
import { Overview } from "../../dist/package/core/surface.js";
import { Camera } from "../../dist/package/view/camera.js";
import { MaterialTextures } from "../../dist/package/view/material-textures.js";
import { ObjectSet } from "../../dist/package/view/object-set.js";
import { sightOf } from "../../dist/package/view/scene.js";
import { TerrainModel } from "../../dist/package/view/terrain-model.js";

await init();

function modelOf(project, context) {
  context.after(() => project.dispose());
  const gl = new Proxy({}, { get: () => () => ({}) });
  const lasting = { textures: new MaterialTextures(gl), makeSet: (layout) => new ObjectSet(gl, layout) };
  const model = new TerrainModel(gl, project.refreshNow(), lasting, "full");
  const camera = Object.assign(new Camera(), { width: 1200, height: 800 });
  camera.setMap(model.frame, model.bounds);
  camera.frame("orbit");
  const spies = ["texels", "objects"].map((name) => context.mock.method(Overview.prototype, name).mock);
  /** The arguments of the calls for texels and for objects that `action` makes. */
  const asked = (action) => {
    for (const spy of spies) spy.resetCalls();
    action();
    const [texels, objects] = spies.map((spy) => spy.calls.map((call) => call.arguments));
    return { texels, objects };
  };
  const finish = () => {
    model.objects.aim(sightOf(model, camera, { mode: "landscape" }, "best"));
    while (model.hasWork) model.step();
  };
  return { model, camera, asked, finish };
}

const texelsIn = (calls) => calls.reduce((sum, [{ width, height }]) => sum + width * height, 0);

test("a new look is painted coarsely first, and an edit of one set of objects touches nothing else", (context) => {
  const project = new Project({ size: 513, extent: 1000, seaLevel: -100 });
  const id = project.addScatter({ name: "boulders", kind: "rock", spacing: 30 });
  const { model, asked, finish } = modelOf(project, context);
  finish();
  project.updateMaterial("sand", { mask: { by: "slope", max: 8 } });
  assert.equal(model.followKeys(), "look");
  const coarse = asked(() => model.restyle(Infinity));
  assert.deepEqual([texelsIn(coarse.texels), coarse.objects, model.uniforms.colorStride], [172 ** 2, [], 3]);
  assert.deepEqual([texelsIn(asked(finish).texels), model.uniforms.colorStride], [513 ** 2, 1]);

  project.updateScatter(id, { density: 0.5 });
  assert.equal(model.followKeys(), "objects");
  const { texels, objects } = asked(finish);
  assert.deepEqual([texels, [...new Set(objects.map(([set]) => set))]], [[], [id]]);
  const held = model.objects.sets[1].tilesInSight.flat().reduce((sum, { count }) => sum + count, 0);
  assert.equal(held, project.objectsOf(id).length / 8);

  project.update({ name: "Renamed" });
  assert.equal(model.followKeys(), undefined);
});

test("of 15 million places, only those near enough to see are placed, nearest first and within a set's room", (context) => {
  const project = new Project({ size: 129, extent: 8000, seaLevel: -100 });
  project.removeScatter(0);
  project.addScatter({ name: "pebbles", kind: "rock", spacing: 1.8, scale: [0.5, 0.5] });
  const { model, camera, asked, finish } = modelOf(project, context);
  assert.deepEqual(asked(finish).objects, []);
  const [set] = model.objects.sets;
  for (const east of [1000, 7000]) {
    camera.stand([east, 0, 7000], [east, 0, 0]);
    const regions = asked(finish).objects.map(([, region]) => region);
    const away = regions.map(({ x, y, width }) => Math.hypot(x + width / 2 - east, y + width / 2 - 7000));
    assert.ok(away[0] < regions[0].width && Math.max(...away) < 1700, `${away[0]} to ${Math.max(...away)} m`);
    const batches = set.tilesInSight.flat();
    const slots = new Set(batches.map(({ slot }) => slot));
    const count = batches.reduce((sum, { count }) => sum + count, 0);
    assert.ok(
      count > 200_000 && slots.size === batches.length && 32 * Math.max(...slots) < 1.01 * set.room,
      `${count}`,
    );
  }
});
