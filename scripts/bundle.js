// Writes the npm package to dist/package and the static site to dist/site.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ENGINE_FILES, generated } from "./engine.js";
import { fail, packageCommand, root, run, say } from "./shell.js";

const ENGINES = ["terrasketch", "threaded"];

/** Functions of like names have like code, and side by side they compress better. wasm-opt's own -O passes gain 2%. */
export function shrinkEngines() {
  say("Shrinking the engines");
  for (const wasm of ENGINES.map((name) => join(generated, `${name}_bg.wasm`))) {
    run(...packageCommand("binaryen/bin/wasm-opt", "--reorder-functions-by-name", "--strip-debug", wasm, "-o", wasm));
  }
}

export function buildPackage() {
  say("Checking types and writing dist/package");
  rmSync(join(root, "dist", "package"), { recursive: true, force: true });
  run(...packageCommand("typescript/bin/tsc"));
  for (const name of ENGINES.flatMap((engine) => ENGINE_FILES.map((ending) => engine + ending))) {
    cpSync(join(generated, name), join(root, "dist", "package", "core", "generated", name));
  }
  const examples = join("studio", "examples");
  const filter = (path) => !path.endsWith(".ts");
  cpSync(join(root, "www", examples), join(root, "dist", "package", examples), { recursive: true, filter });
}

export async function buildSite() {
  say("Writing dist/site");
  const { default: webpack } = await import("webpack");
  const { default: configure } = await import("../webpack.config.js");
  const result = await promisify(webpack)(configure({}, { mode: "production" }));
  if (result.hasErrors() || result.hasWarnings()) fail(result.toString("errors-warnings"));
  cpSync(join(root, "www", "site", "static"), join(root, "dist", "site"), { recursive: true });
}
