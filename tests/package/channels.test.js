import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { init, Project } from "terrasketch";

await init();

const SIZE = 65;
const CHANNELS = ["hardness", "ice", "outcrop", "scree", "alluvium", "sand", "snow", "gullies"];

function weathered() {
  const project = new Project({ size: SIZE, extent: 2560 });
  project.addLayer({ operation: "noise", parameters: { seed: 3, amplitude: 350 } });
  for (const operation of ["strata", "glaciers", "fans", "amplify", "crags", "scree", "shore", "snow"]) {
    project.addLayer({ operation, parameters: operation === "amplify" ? { size: 400 } : {} });
  }
  return project;
}

function channelsOf(project) {
  const terrain = project.build();
  return CHANNELS.map((name) => terrain.channel(name));
}

test("each landform's channel can be read, and exported as a picture", () => {
  const terrain = weathered().build();
  for (const name of CHANNELS) {
    const map = terrain.channel(name);
    const largest = Math.max(...map);
    const { files, settings } = terrain.export(name);
    assert.ok(largest > 0, name);
    assert.equal(decode(files[0].bytes).data[map.indexOf(largest)], 65535, name);
    assert.equal(settings.max.toPrecision(5), largest.toPrecision(5), name);
  }
  assert.throws(() => terrain.channel("mud"), /there is no channel "mud"/);
  assert.throws(() => new Project({ size: 5 }).export("sand"), /no sand map until dunes or shore has run/);
});

test("they last through baking, saving and cropping", () => {
  const project = weathered();
  const before = channelsOf(project);
  project.bakeLayer(project.layers.at(-1).id);
  const opened = Project.open(project.save());
  assert.deepEqual(channelsOf(opened), before);
  opened.crop({ x: 0, y: 1280, width: 2560, height: 1280 });
  channelsOf(opened).forEach((map, index) => {
    const south = before[index].subarray(before[index].length - map.length);
    assert.ok(
      map.length < 0.6 * SIZE ** 2 && map.every((value, at) => Math.abs(value - south[at]) < 0.01),
      CHANNELS[index],
    );
  });
});

test("they follow the map's symmetry", () => {
  const project = weathered();
  project.update({ symmetry: "mirrorX" });
  channelsOf(project).forEach((map, index) => {
    const mirrored = (at) => map[at - (at % SIZE) + (SIZE - 1 - (at % SIZE))];
    assert.ok(
      map.every((value, at) => Math.abs(value - mirrored(at)) < 0.01),
      CHANNELS[index],
    );
  });
});
