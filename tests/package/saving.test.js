import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { init, Project, Terrain } from "terrasketch";
import { draw, heightsOf, withManifest } from "../helpers.js";

await init();

function sketch(size = 65) {
  const project = Project.fromPreset("island", { size });
  draw(project, { brush: "ridge", target: "shape" }, [2000, 2000], [5000, 3000]);
  draw(project, { brush: "material", material: "snow" }, [4000, 4000]);
  project.addLayer({ operation: "path", name: "Côte <b>" });
  project.addMarker({ name: "Start", x: 3000, y: 5000 });
  project.update({ name: "Skye", theme: "alpine", grid: 50 });
  return project;
}

const contents = (project) => {
  const { name, frame, seaLevel, grid, style, layers, markers, paintStrokeCount, trace, exportRanges } = project;
  return { name, frame, seaLevel, grid, style, layers, markers, paintStrokeCount, trace, exportRanges };
};

test("a file, and a link, give back every layer and every bit", async () => {
  const project = sketch();
  const patch = new Terrain({ width: 9, height: 7 });
  patch.noise();
  project.addLayer({ terrain: patch, strength: 0.1 });
  project.setTrace(Uint8Array.of(1, 2, 3));
  const files = [project.save(), project.save({ heights: false }), await project.saveAsync()];
  assert.deepEqual(files[2], files[0]);
  for (const opened of [
    ...files.map((file) => Project.open(file)),
    await Project.openAsync(files[0]),
    Project.fromLink(project.toLink("https://example.org/#old")),
  ]) {
    assert.deepEqual(
      [contents(opened), heightsOf(opened), opened.warnings],
      [contents(project), heightsOf(project), project.warnings],
    );
    assert.deepEqual(heightsOf(await opened.buildAsync({ size: 40 })), heightsOf(project.build({ size: 40 })));
  }
  assert.ok(Project.open(files[0]).isCurrent);
});

test("erosion from another revision keeps its stored land until a layer beneath it is edited", async () => {
  const [ours, theirs] = [1, 2].map((seed) => {
    const project = new Project({ size: 65 });
    for (const operation of ["noise", "rivers"]) project.addLayer({ operation, parameters: { seed } });
    return project;
  });
  const file = unzipSync(ours.save());
  const other = unzipSync(theirs.save());
  const older = withManifest(zipSync({ ...other, "project.json": file["project.json"] }), ({ outputs }) =>
    Object.assign(outputs[0], { revision: 0 }),
  );
  const stored = heightsOf(theirs);
  let project = Project.open(older);
  project.addLayer({ operation: "hill", parameters: { x: 0, y: 0, radius: 100 } });
  project = Project.open(project.save({ heights: false }));
  assert.deepEqual(heightsOf(project).subarray(1), stored.subarray(1));
  assert.equal((await project.buildAsync({ size: 129 })).heightAt(4000, 4000), stored[32 * 65 + 32]);
  for (const edited of [project, ours]) edited.updateLayer(edited.layers[0].id, { parameters: { amplitude: 120 } });
  assert.deepEqual(heightsOf(project).subarray(1), heightsOf(ours).subarray(1));
  project.undo();
  assert.deepEqual(heightsOf(project).subarray(1), stored.subarray(1));
});

test("a damaged, oversized or newer file is refused by name", () => {
  const file = sketch().save();
  const withSize = (size) => {
    const changed = Buffer.from(file);
    changed.writeUInt32LE(size, changed.lastIndexOf("project.json") - 22);
    return changed;
  };
  const flipped = file.map((byte, index) => (index === 3000 ? ~byte : byte));
  const layers = (edit) => withManifest(file, ({ document }) => edit(document.layers));
  for (const [bytes, cause] of [
    [new Uint8Array(), /the file is empty/],
    [file.subarray(0, file.length - 30), /cut short/],
    [flipped, /damaged/],
    [strToU8("hello"), /not a Terrasketch project/],
    [zipSync({ "notes.txt": strToU8("hello") }), /not a Terrasketch project/],
    [withSize(2 ** 32 - 2), /expands past the limit/],
    [withSize(100), /damaged/],
    [
      withManifest(file, (manifest) => Object.assign(manifest, { version: 99, document: 0 })),
      /newer version of Terrasketch \(format 99/,
    ],
    [
      layers((layers) => Object.assign(layers[0].content.operation.parameters, { seed: "low" })),
      /seed must be a whole number/,
    ],
    [layers((layers) => Object.assign(layers[1], { id: layers[0].id })), /id must be .* not in use/],
    [
      layers((layers) => Object.assign(layers[0], { content: { import: { asset: "ab" } } })),
      /assets\/ab.grid is missing/,
    ],
  ]) {
    assert.throws(
      () => Project.open(bytes, { name: "x.terrasketch" }),
      ({ message }) => {
        assert.match(message, cause);
        return message.startsWith("cannot read x.terrasketch: ");
      },
    );
  }
});

test("a link that is mangled, too large, newer or built differently says so", () => {
  const link = sketch().toLink();
  const changed = (changes) => {
    const json = JSON.parse(inflateSync(Buffer.from(link.slice(5), "base64url")));
    return `#map=${deflateSync(JSON.stringify({ ...json, ...changes })).toString("base64url")}`;
  };
  for (const mangled of [
    link.slice(0, -1),
    link.slice(0, -6),
    link.slice(0, 300),
    `${link.slice(0, 90)}%0A${link.slice(90)}`,
    "#map=",
  ]) {
    assert.throws(() => Project.fromLink(mangled), /cannot read the link: it was cut short or changed/);
  }
  assert.throws(() => Project.fromLink(changed({ version: 9 })), /newer version/);
  assert.throws(() => Project.fromLink(changed({ padding: " ".repeat(3e6) })), /expands past the limit/);
  const differing = Project.fromLink(changed({ checksum: 1 }));
  differing.refreshNow();
  assert.match(differing.warnings[0].message, /builds the link's land differently/);
  assert.throws(() => Project.fromTerrain(sketch(257).build()).toLink(), /too large for a link/);
});

test("a project with a layer that cannot be built is still saved", () => {
  const project = new Project({ size: 9 });
  project.addLayer({ operation: "blur", mask: { by: "flow" } });
  assert.deepEqual(Project.open(project.save()).layers, project.layers);
  assert.deepEqual(JSON.parse(strFromU8(unzipSync(project.save())["project.json"])).outputs, []);
});

test("a link or a file that asks for too much work is refused before any is done", async () => {
  const project = new Project({ size: 9 });
  project.addLayer({ operation: "thermal", name: "Slide", parameters: { iterations: 1400 } });
  const link = JSON.parse(inflateSync(Buffer.from(project.toLink().slice(5), "base64url")));
  const { settings, layers } = link.document;
  // Each layer is within its own limit.
  settings.frame = { width: 8193, height: 8193, cellSize: 1 };
  layers[0].content.operation.cellSize = 1;
  link.document.layers = [1, 2, 3, 4, 5, 6, 7].map((id) => ({ ...layers[0], id }));
  const text = `#map=${deflateSync(JSON.stringify(link)).toString("base64url")}`;
  assert.throws(() => Project.fromLink(text), /about \d+ minutes to build, and a link may ask for 2: .* "Slide"/);

  const file = withManifest(project.save({ heights: false }), (manifest) => Object.assign(manifest, link));
  const opened = Project.open(file);
  assert.throws(() => opened.build(), /a project may ask for 10/);
  await assert.rejects(opened.refresh(), /a project may ask for 10/);
  assert.equal(Project.open(opened.save()).layers.length, 7);
});

test("a road's warning reaches every way of building, opening and exporting", async () => {
  const project = Project.fromPreset("hills", { size: 65 });
  const id = project.addLayer({ operation: "path", name: "Pass", parameters: { maxGrade: 0.001 } });
  const small = project.save({ heights: false });
  const isWarned = ({ warnings }) =>
    warnings.every(({ layer }) => layer === id) && /cannot climb/.test(warnings[0]?.message);
  for (const file of [project.save(), await project.saveAsync()]) {
    assert.ok(isWarned(Project.open(file)) && isWarned(await Project.openAsync(file)));
  }
  for (const build of [
    (opened) => opened.build({ size: 33 }),
    (opened) => opened.buildAsync(),
    (opened) => opened.refresh(),
    async (opened) => assert.match((await opened.exportAsync("png16")).notes.join(), /^Pass: the road cannot climb/),
    (opened) => {
      const { files } = opened.export("unity", { zip: true, maps: false });
      assert.match(strFromU8(unzipSync(files[0].bytes)["README.txt"]), /Pass: the road cannot climb/);
    },
  ]) {
    const opened = Project.open(small);
    await build(opened);
    assert.ok(isWarned(opened), String(build));
    opened.updateLayer(id, { parameters: { maxGrade: null } });
    assert.deepEqual(opened.warnings, []);
    opened.dispose();
  }
});
