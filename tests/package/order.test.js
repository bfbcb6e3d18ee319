// Within each tree, a folder imports only from itself and from those before it, and no files import in a circle.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { test } from "node:test";

/** The text of each source file, by its path within the tree. */
function sourcesOf(tree, ending) {
  const folder = new URL(`../../${tree}/`, import.meta.url);
  const paths = readdirSync(folder, { recursive: true }).map((path) => path.replaceAll(sep, "/"));
  const sources = paths.filter((path) => path.endsWith(ending) && !path.includes("/generated/"));
  assert.ok(sources.length > 50);
  return new Map(sources.map((path) => [path, readFileSync(new URL(path, folder), "utf8")]));
}

const folderOf = (path) => path.split(/[/.]/)[0];

/** `imports` holds the paths that each file imports. */
function strays(imports, order) {
  return [...imports].flatMap(([path, targets]) => {
    const allowed = order.slice(0, order.indexOf(folderOf(path)) + 1);
    return targets.filter((target) => !allowed.includes(folderOf(target))).map((target) => `${path} imports ${target}`);
  });
}

function circles(imports) {
  const found = [];
  const finished = new Set();
  const visit = (path, trail) => {
    if (trail.includes(path)) found.push([...trail.slice(trail.indexOf(path)), path].join(" > "));
    if (trail.includes(path) || finished.has(path)) return;
    for (const target of imports.get(path) ?? []) visit(target, [...trail, path]);
    finished.add(path);
  };
  for (const path of imports.keys()) visit(path, []);
  return found;
}

/** The imports among the files under a folder, by their paths within it. */
function within(folder, imports) {
  const isInside = (path) => path.startsWith(`${folder}/`);
  const inner = (path) => path.slice(folder.length + 1);
  const inside = [...imports].filter(([path]) => isInside(path));
  assert.ok(inside.length > 20);
  return new Map(inside.map(([path, targets]) => [inner(path), targets.filter(isInside).map(inner)]));
}

function rustImports(tree) {
  const modulesIn = (code) =>
    [...code.matchAll(/\bcrate::([a-z_]+)|\b(?:wasm_bindgen|js_sys|web_sys)::/g)].map(([, name]) => name ?? "bindings");
  // Rust's orphan rule keeps one conversion for JavaScript in error.rs.
  const sources = [...sourcesOf(tree, ".rs")].filter(([path]) => !["lib.rs", "error.rs"].includes(path));
  return new Map(sources.map(([path, code]) => [path, modulesIn(code)]));
}

/** Those of types too. */
function typeScriptImports() {
  const targetsOf = (code, path) =>
    [...code.matchAll(/(?:from|import) "(\.[^"]+)\.js"/g)].map(([, target]) => posix.join(path, "..", `${target}.ts`));
  return new Map([...sourcesOf("www", ".ts")].map(([path, code]) => [path, targetsOf(code, path)]));
}

test("the crates keep their order, and only the bindings know of JavaScript", () => {
  const land = ["steps", "geography", "field", "analysis", "operations", "sculpt", "materials", "codecs", "endless"];
  const rest = [
    "formats",
    "document",
    "inspect",
    "build",
    "saving",
    "landscapes",
    "world",
    "edit",
    "project",
    "declared",
    "bindings",
  ];
  assert.deepEqual(strays(rustImports("crate/land/src"), land), []);
  assert.deepEqual(strays(rustImports("crate/src"), [...land, ...rest]), []);
});

test("the TypeScript keeps its order", () => {
  const order = ["core", "worker", "library", "command", "view", "studio", "site", "three"];
  assert.deepEqual(strays(typeScriptImports(), order), []);
});

test("only terrasketch/three imports three.js, and it has nothing of the studio", () => {
  const importing = [...sourcesOf("www", ".ts")].filter(([, code]) => /from "three[/"]/.test(code));
  assert.deepEqual(new Set(importing.map(([path]) => folderOf(path))), new Set(["three"]));
  const own = [...typeScriptImports()].filter(([path]) => folderOf(path) === "three");
  assert.deepEqual(strays(own, ["core", "library", "view", "three"]), []);
});

test("the studio keeps its order, so that only the element knows the whole session", () => {
  const parts = [
    "common",
    "examples",
    "storage",
    "state",
    "controls",
    "files",
    "tools",
    "handles",
    "input",
    "view",
    "panels",
  ];
  const element = ["styles", "session", "first-project", "events", "studio", "element"];
  assert.deepEqual(strays(within("studio", typeScriptImports()), [...parts, ...element]), []);
});

test("the view keeps its order", () => {
  const pieces = ["shaders", "gl", "box", "queue", "quality", "daylight", "charts", "camera", "programs", "textures"];
  const materials = ["material-maps", "material-textures", "materials"];
  const objects = ["batches", "object-tiles", "tiled-set", "object-set", "objects"];
  const terrain = [
    "heights",
    ...materials,
    ...objects,
    "mesh",
    "closeups",
    "terrain-model",
    "stage",
    "patches",
    "viewpoint",
  ];
  const drawing = ["scene", "object-detail", "flow-clock", "squares", "renderer", "pacer", "loop", "steering", "view"];
  assert.deepEqual(strays(within("view", typeScriptImports()), [...pieces, ...terrain, ...drawing]), []);
});

test("no TypeScript files import each other in a circle", () => {
  assert.deepEqual(circles(typeScriptImports()), []);
});
