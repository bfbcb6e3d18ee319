// The library's real refusals, as the studio words them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, operations, Project, Terrain } from "terrasketch";
import { plainText, worded } from "../../dist/package/studio/common/wording.js";
import { requiredBy } from "../../scripts/example.js";

await init();

function refusalOf(action, titles) {
  const project = new Project({ size: 17, extent: 1600 });
  try {
    action(project);
  } catch (error) {
    return worded(error.message, titles);
  } finally {
    project.dispose();
  }
  assert.fail(`${action} was not refused`);
}

const adding = (operation, parameters) => (project) => project.addLayer({ operation, parameters });
const climb = [
  { x: 0, y: 0, elevation: 0 },
  { x: 100, y: 0, elevation: 90 },
];

test("refusals name things as the screen does", () => {
  const cases = [
    [() => new Terrain({ width: 2, height: 2, cellSize: 0 }), /^The distance between samples must be/],
    [(project) => project.export("glb", { maxTriangles: 0 }), /^Most triangles must be a whole number/],
    [(project) => project.update({ seaLevel: Number.NaN }), /^Sea level must be a number from \S+ to \S+ m$/],
    [(project) => project.removeLayer(9), /^That layer is no longer there$/],
    [(project) => project.removeMarker(9), /^That marker is no longer there$/],
    [(project) => project.crop({ x: 0, y: 0, width: 1, height: 900 }), /^The map's width in samples must be/],
    [adding("clamp", { min: 5, max: 1 }), /^Clamp: Min must be at most Max \(1\), but is 5$/],
    [
      adding("path", { points: climb, maxGrade: 0.1 }),
      /^Path: the road cannot climb .* Max grade of 10%: .* grade of [\d.]+%/,
    ],
    [adding("path", { points: climb, profile: "river" }), /^Path: Point 2 height must be at most 0/],
  ];
  for (const [action, expected] of cases) assert.match(refusalOf(action), expected);
  const clipping = (project) => project.export("png16", { min: 5 });
  assert.match(refusalOf(clipping, { min: "Lowest height" }), /^Lowest height must be at most/);
  assert.equal(worded("cannot read cellSize.png: it is cut short"), "Cannot read cellSize.png: it is cut short");
});

test("no parameter's refusal or help holds a name in code", () => {
  const inCode = /\b[a-z]+[A-Z]|NaN|`/;
  for (const { name: operation, parameters } of operations) {
    for (const { name, title, kind, help } of parameters) {
      assert.doesNotMatch(plainText(help), inCode);
      if (kind !== "number") continue;
      const refusal = refusalOf(adding(operation, { ...requiredBy(operation), [name]: Number.NaN }));
      assert.ok(refusal.includes(`${title} must be`), refusal);
      assert.doesNotMatch(refusal, inCode);
    }
  }
});
