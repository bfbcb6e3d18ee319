// Compiles the crate to wasm, and writes the TypeScript that derives from its declarations.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { output, root, run, say } from "./shell.js";
import { setUpRustSource, TARGET } from "./toolchain.js";
import { typeScriptFor } from "./typings.js";

export const generated = join(root, "www", "core", "generated");

/** What wasm-bindgen writes for each of the two engines, after its name. */
export const ENGINE_FILES = [".js", ".d.ts", "_bg.wasm"];

const BUILD = ["build", "--locked", "--package", "terrasketch", "--target", TARGET];
const THREAD_FLAGS = [
  "-Ctarget-feature=+simd128,+atomics,+bulk-memory",
  ...["--shared-memory", "--import-memory", `--max-memory=${2 ** 32}`].map((flag) => `-Clink-arg=${flag}`),
  ...["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base"].map((name) => `-Clink-arg=--export=${name}`),
];

function targetFolder() {
  return JSON.parse(output("cargo", "metadata", "--no-deps", "--format-version=1")).target_directory;
}

function bind(name, folder, profile) {
  const flags = ["--target", "web", "--omit-default-module-path", "--out-name", name];
  run("wasm-bindgen", ...flags, "--out-dir", generated, join(folder, TARGET, profile, "terrasketch.wasm"));
}

/** The plain engine also stands in for the threaded one, until that is built. `profile` is Cargo's. */
export async function buildEngine(profile) {
  say("Compiling the engine");
  run("cargo", ...BUILD, "--profile", profile);
  bind("terrasketch", targetFolder(), profile);
  for (const ending of ENGINE_FILES)
    cpSync(join(generated, `terrasketch${ending}`), join(generated, `threaded${ending}`));

  const glue = await import(pathToFileURL(join(generated, "terrasketch.js")));
  glue.initSync({ module: readFileSync(join(generated, "terrasketch_bg.wasm")) });
  writeFileSync(join(generated, "declared.ts"), typeScriptFor(JSON.parse(glue.declarations())));
}

/**
 * Compiles the threaded engine on another core beside the plain one. It leans on unstable parts of Rust, so a
 * toolchain that cannot make it only leaves the plain engine in its place.
 */
export async function buildEngines(profile) {
  // A folder of its own, or each engine's flags would undo the other's build.
  const folder = join(targetFolder(), "threaded");
  const compile = async () => {
    say("Compiling the threaded engine in the background");
    const env = { ...process.env, RUSTC_BOOTSTRAP: "1", RUSTFLAGS: THREAD_FLAGS.join(" ") };
    const words = [...BUILD, "--profile", profile, "--quiet", "--target-dir", folder, "-Zbuild-std=panic_abort,std"];
    const [status] = await once(spawn("cargo", words, { cwd: root, env, stdio: "inherit" }), "exit");
    return status === 0;
  };
  const isCompiled = setUpRustSource() && compile();
  await buildEngine(profile);
  if (await isCompiled) bind("threaded", folder, profile);
  else say("This Rust cannot build the threaded engine, so all work will run on one thread");
}
