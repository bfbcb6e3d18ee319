// Runs after the build that npm starts, and stops a release that lacks the threaded engine.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, root } from "./shell.js";

/** npm also builds when it installs, and there the plain engine may stand in. */
const isRelease = ["pack", "publish"].includes(process.env.npm_command);

const engine = new WebAssembly.Module(readFileSync(join(root, "dist/package/core/generated/threaded_bg.wasm")));
const sharesMemory = WebAssembly.Module.imports(engine).some(({ kind }) => kind === "memory");
if (isRelease && !sharesMemory) {
  fail("A release needs the threaded engine, which this Rust could not build. Run: rustup component add rust-src");
}
