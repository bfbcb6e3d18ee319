// What a release stored must build the same bits in every later one, in wasm as it does natively.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { init, Project } from "terrasketch";
import { heightsOf } from "../helpers.js";

await init();

const lines = readFileSync(new URL("../fixtures/golden.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");
const [ground, ...cases] = lines.map((line) => JSON.parse(line));

function checksumOf({ changes }) {
  const project = new Project({ size: 81, extent: 960, seaLevel: -20 });
  for (const change of [...ground.changes, ...changes]) project.apply(change);
  const checksum = crc32(heightsOf(project));
  project.dispose();
  return checksum;
}

test("every stored operation, mask and brush builds its golden hash", () => {
  const changed = cases.filter((line) => checksumOf(line) !== line.checksum);
  assert.ok(cases.length > 0);
  assert.deepEqual(
    changed.map(({ name, revision }) => `${name}, revision ${revision}`),
    [],
  );
});
