// What a release stored opens whole in every later one, and builds the same land.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { init, Project } from "terrasketch";
import { featuresOf, heightsOf, withManifest } from "../helpers.js";

await init();

const FIXTURES = new URL("../fixtures/", import.meta.url);
const versions = readdirSync(FIXTURES).filter((name) => name.startsWith("version-"));

function open(path) {
  const bytes = readFileSync(new URL(path, FIXTURES));
  if (path.endsWith(".terrasketch")) return Project.open(bytes);
  if (path.endsWith("link.txt")) return Project.fromLink(bytes.toString());
  const { file, commands } = JSON.parse(bytes);
  const project = Project.open(Buffer.from(file, "base64"));
  for (const command of commands) project.apply(command);
  return project;
}

const expectations = (path) => JSON.parse(readFileSync(new URL(path, FIXTURES)));

/** A later version may add settings, but every one that was saved must still be there. */
function holds(actual, wanted, path = "project") {
  if (wanted === null || typeof wanted !== "object") return assert.equal(actual, wanted, path);
  if (Array.isArray(wanted)) assert.equal(actual.length, wanted.length, path);
  for (const [key, value] of Object.entries(wanted)) holds(actual[key], value, `${path}.${key}`);
}

test("the format that is written has fixtures", () => {
  withManifest(new Project({ size: 2 }).save(), ({ version }) => assert.ok(versions.includes(`version-${version}`)));
});

for (const name of ["project.terrasketch", "link.txt", "autosave.json"]) {
  test(`${name} of format 1 opens whole`, () => {
    const { contents, checksum } = expectations("version-1/expected.json");
    const project = open(`version-1/${name}`);
    holds(project, contents);
    assert.equal(crc32(heightsOf(project)), checksum);
  });

  test(`${name} of format 3 keeps its materials, objects, masks and holes`, () => {
    const { contents, objects } = expectations("version-3/expected.json");
    const project = open(`version-3/${name}`);
    holds(project, contents);
    assert.deepEqual(
      project.scatters.map(({ id }) => project.objectsOf(id).length / 8),
      objects,
    );
  });
}

for (const version of versions) {
  for (const [name, expected] of Object.entries(expectations(`${version}/land.json`))) {
    test(`${version}/${name} builds the same land at any size, and again once saved anew`, () => {
      const first = open(`${version}/${name}`);
      for (const project of [first, Project.open(first.save({ heights: false }))]) {
        const checksum = (size) => [size, crc32(heightsOf(project.build({ size: Number(size) })))];
        const { roads, rivers, pads } = featuresOf(project);
        const actual = {
          layers: project.layers.map((layer) => layer.name),
          warnings: project.warnings.filter(({ place }) => !place).map(({ layer }) => layer),
          features: [...new Set([...roads, ...rivers, ...pads].map((feature) => feature.name))],
          checksums: Object.fromEntries(Object.keys(expected.checksums).map(checksum)),
        };
        assert.deepEqual(actual, expected);
      }
    });
  }
}

test("a project whose land the fix of a fault changes says so when it opens", () => {
  const project = open("version-1/blended-import.terrasketch");
  const [{ layer, message }, ...others] = project.warnings;
  assert.deepEqual([layer, others], [project.layers.at(-1).id, []]);
  assert.match(message, /builds differently/);
  assert.deepEqual(Project.open(project.save()).warnings, []);
});

test("a road of format 1 is checked against its ground too", () => {
  const project = open("version-1/no-heights.terrasketch");
  assert.match(project.export("r32").notes.join(), /Path: the road lies 63.8 m under water \(at 450 m east/);
});

test("every layer and stroke records its revision, and one from a later release is refused", () => {
  const file = open("version-1/every-brush.autosave.json").save({ heights: false });
  const strokesOf = ({ document }) => document.layers.flatMap(({ content }) => content.strokes ?? []);
  withManifest(file, (manifest) => {
    const revisions = [...manifest.document.layers, ...strokesOf(manifest)].map(({ revision }) => revision);
    assert.deepEqual(new Set(revisions), new Set([1]));
  });
  for (const pick of [({ document }) => document.layers[0], (manifest) => strokesOf(manifest)[0]]) {
    const later = withManifest(file, (manifest) => Object.assign(pick(manifest), { revision: 99 }));
    assert.throws(() => Project.open(later), /revision 99 is from another version/);
  }
});
