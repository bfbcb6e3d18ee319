// Compiles the crate to wasm, and writes the TypeScript that derives from its declarations.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { projectMethods, terrainMethods } from "./methods.js";
import { attemptAlongside, output, root, run, runAlongside, say } from "./shell.js";
import { setUpThreadedSysroot, THREAD_FEATURES } from "./sysroot.js";
import { TARGET } from "./toolchain.js";
import { typeScriptFor } from "./typings.js";

export const generated = join(root, "www", "core", "generated");

/** What wasm-bindgen writes for each of the two engines, after its name. */
export const ENGINE_FILES = [".js", ".d.ts", "_bg.wasm"];

const BUILD = ["cargo", "build", "--locked", "--quiet", "--package", "terrasketch", "--lib", "--target", TARGET];
/**
 * The test harness turns on more features of some dependencies. Building it with the quick engine lets the wasm tests
 * use the very same artifacts, which would otherwise be compiled a second time.
 */
const WITH_TESTS = ["--test", "portable"];
const MOST_MEMORY_BYTES = 2 ** 32;
const THREAD_FLAGS = [
  THREAD_FEATURES,
  ...["--shared-memory", "--import-memory", `--max-memory=${MOST_MEMORY_BYTES}`].map((flag) => `-Clink-arg=${flag}`),
  ...["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base"].map((name) => `-Clink-arg=--export=${name}`),
];
/** Below opt-level 2 Rust shares generic code between crates, and the kernels then run at a quarter of the speed. */
const ROUGH_FLAGS = ["-Zshare-generics=no"];

export function targetFolder() {
  return JSON.parse(output("cargo", "metadata", "--no-deps", "--format-version=1")).target_directory;
}

function bind(name, folder, profile) {
  // The names of functions are a third of a quick engine, and every test that starts one would load them.
  const names = process.env.FUNCTION_NAMES || profile === "release" ? [] : ["--remove-name-section"];
  const flags = ["--target", "web", "--omit-default-module-path", ...names, "--out-name", name];
  run("wasm-bindgen", ...flags, "--out-dir", generated, join(folder, TARGET, profile, "terrasketch.wasm"));
}

/** The plain engine also stands in for the threaded one, until that is built. `profile` is Cargo's. */
export async function buildEngine(profile) {
  const tests = profile === "quick" ? WITH_TESTS : [];
  await runAlongside("Compiling the engine. The first time takes a few minutes", [
    ...BUILD,
    ...tests,
    "--profile",
    profile,
  ]);
  bind("terrasketch", targetFolder(), profile);
  for (const ending of ENGINE_FILES)
    cpSync(join(generated, `terrasketch${ending}`), join(generated, `threaded${ending}`));

  const glue = await import(pathToFileURL(join(generated, "terrasketch.js")));
  glue.initSync({ module: readFileSync(join(generated, "terrasketch_bg.wasm")) });
  const declarations = JSON.parse(glue.Functions.declarations());
  const types = readFileSync(join(generated, "terrasketch.d.ts"), "utf8");
  writeFileSync(join(generated, "declared.ts"), typeScriptFor(declarations));
  writeFileSync(join(generated, "terrain-methods.ts"), terrainMethods(declarations, types));
  writeFileSync(join(generated, "project-methods.ts"), projectMethods(types));
}

/** Whether it could be compiled. It leans on unstable parts of Rust. */
async function compileThreaded(profile, folder) {
  const sysroot = await setUpThreadedSysroot();
  if (!sysroot) return false;
  say("Compiling the threaded engine");
  const command = [...BUILD, "--profile", profile, "--target-dir", folder];
  // RUSTFLAGS would split a path at its spaces.
  const flags = [...THREAD_FLAGS, ...(profile === "rough" ? ROUGH_FLAGS : []), `--sysroot=${sysroot}`].join("\x1f");
  // Never through clippy, as Rust warns that atomics are unstable.
  const variables = { RUSTC_BOOTSTRAP: "1", CARGO_ENCODED_RUSTFLAGS: flags, RUSTC_WORKSPACE_WRAPPER: "" };
  return attemptAlongside(command, variables);
}

/** Compiles both engines at once. A toolchain that cannot make the threaded one leaves the plain one in its place. */
export async function buildEngines(profile, threadedProfile = profile) {
  // A folder of its own, or each engine's flags would undo the other's build.
  const folder = join(targetFolder(), "threaded");
  const compiling = compileThreaded(threadedProfile, folder);
  await buildEngine(profile);
  if (await compiling) bind("threaded", folder, threadedProfile);
  else say("This Rust cannot build the threaded engine, so all work will run on one thread");
}
