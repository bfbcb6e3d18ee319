// Within each tree, a folder imports only from itself and from those before it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";

function strays(tree, order, ending, importsOf) {
  const files = readdirSync(join(root, tree), { recursive: true }).filter(
    (path) => path.endsWith(ending) && path.includes(sep),
  );
  assert.ok(files.length > 50);
  return files.flatMap((path) => {
    const allowed = order.slice(0, order.indexOf(path.split(sep)[0]) + 1);
    const imports = importsOf(readFileSync(join(root, tree, path), "utf8"), path);
    return imports.filter((folder) => !allowed.includes(folder)).map((folder) => `${path} imports ${folder}`);
  });
}

test("the crates keep their order, and only the bindings know of JavaScript", () => {
  const land = ["steps", "field", "analysis", "operations", "sculpt", "surface", "codecs"];
  const importsOf = (code) =>
    [...code.matchAll(/\bcrate::([a-z_]+)|\b(?:wasm_bindgen|js_sys|web_sys)::/g)].map(
      ([, module]) => module ?? "bindings",
    );
  assert.deepEqual(strays("crate/land/src", land, ".rs", importsOf), []);
  assert.deepEqual(strays("crate/src", [...land, "formats", "project", "bindings"], ".rs", importsOf), []);
});

test("the TypeScript keeps its order", () => {
  const order = ["core", "worker", "library", "command", "view", "studio", "site"];
  const importsOf = (code, path) =>
    [...code.matchAll(/(?:from|import) "(\.[^"]+)"/g)].map(([, target]) => join(dirname(path), target).split(sep)[0]);
  assert.deepEqual(strays("www", order, ".ts", importsOf), []);
});
