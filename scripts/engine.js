// Compiles the crate to wasm, and writes the TypeScript that derives from its declarations.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { output, root, run, say } from "./shell.js";
import { TARGET } from "./toolchain.js";
import { typeScriptFor } from "./typings.js";

export const generated = join(root, "www", "core", "generated");

export async function buildEngine() {
  say("Compiling the engine");
  run("cargo", "build", "--release", "--locked", "--lib", "--target", TARGET);
  const { target_directory } = JSON.parse(output("cargo", "metadata", "--no-deps", "--format-version=1"));
  const compiled = join(target_directory, TARGET, "release", "terrasketch.wasm");
  const flags = ["--target", "web", "--omit-default-module-path", "--remove-name-section"];
  run("wasm-bindgen", ...flags, "--out-dir", generated, compiled);

  const glue = await import(pathToFileURL(join(generated, "terrasketch.js")));
  glue.initSync({ module: readFileSync(join(generated, "terrasketch_bg.wasm")) });
  writeFileSync(join(generated, "declared.ts"), typeScriptFor(JSON.parse(glue.declarations())));
}
