import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { decode } from "fast-png";
import { reference } from "../../scripts/docs/reference.js";
import { root } from "../../scripts/shell.js";

const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(root, page), "utf8");

/** Runs a page's JavaScript samples as one program, in a folder from which the package resolves. */
function runSamples(page, check) {
  const samples = [...read(page).matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  assert.ok(samples.length > 0);
  const folder = mkdtempSync(join(root, "dist", "sample-"));
  try {
    writeFileSync(join(folder, "sample.js"), samples.join("\n"));
    check(execFileSync(process.execPath, ["sample.js"], { cwd: folder, encoding: "utf8" }), folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test("the README's example writes a heightmap", () => {
  runSamples("README.md", (printed, folder) => {
    const { width, depth, data } = decode(readFileSync(join(folder, "heightmap.png")));
    assert.deepEqual([width, depth, new Set(data).size > 10_000], [513, 16, true]);
    const highest = Number(printed.match(/max: ([\d.]+)/)[1]);
    assert.ok(highest > 600 && highest < 800, printed);
  });
});

test("the road page's sample routes a road that needs no warning", () => {
  runSamples("docs/roads.md", (printed) => assert.match(printed, /^[\d.]+ 0\.(09|10)\d* [\d.]+ [\d.]+ \[\]$/m));
});

test("the physics page's balls end in the hollow, on the bridge and beneath the hole", () => {
  const expected = "in the hollow -19.5\nabove the deck 0.6\nthrough the hole true\n";
  runSamples("docs/physics.md", (printed) => assert.equal(printed, expected));
});

test("the live folder's sample saves a project that opens", () => {
  runSamples("docs/live-folder.md", (_, folder) => {
    const words = [join(root, "dist/package/command/main.js"), "info", "map.terrasketch", "--json"];
    assert.equal(JSON.parse(execFileSync(process.execPath, words, { cwd: folder })).markers[0].name, "Start");
  });
});

test("the library page's samples run", () => {
  runSamples("docs/library.md", (printed) => assert.match(printed, /Sculpting/));
});

test("the samples on a host's operations print what they say", () => {
  const said = [...read("docs/extending.md").matchAll(/\/\/ (8|layer .*)$/gm)].map(([, line]) => `${line}\n`);
  runSamples("docs/extending.md", (printed) => assert.equal(printed, said.join("")));
});

test("the reference page is up to date", () => {
  assert.ok(read("docs/operations.md") === reference(), "docs/operations.md is stale: run `npm run docs`");
});

test("every link and picture in the docs exists", () => {
  for (const page of pages) {
    const targets = [...read(page).matchAll(/\]\(([^)#:]+)[)#]/g)].map(([, target]) => target);
    assert.deepEqual(
      targets.filter((target) => !existsSync(join(root, dirname(page), target))),
      [],
      page,
    );
  }
});

test("the samples on files, engines, masks, the ground and worlds run", () => {
  for (const name of ["files", "importing", "engines", "masks", "ground", "large-maps", "world"])
    runSamples(`docs/${name}.md`, () => {});
});
