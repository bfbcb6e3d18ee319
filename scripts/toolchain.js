// Finds or installs the npm packages, a Rust that targets wasm, and the wasm-bindgen tools.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setUpPackages } from "./packages.js";
import { attempt, fail, output, putFirstOnPath, root, run, say } from "./shell.js";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

/** Outside the checkout, so that a new clone does not build the tools again. */
export const cache =
  process.env.TERRASKETCH_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "terrasketch");

const conda = join(cache, `rust-${CONDA_RUST}`);

function hasTarget() {
  const folder = output("rustc", "--print", "target-libdir", "--target", TARGET);
  return folder !== undefined && existsSync(folder);
}

function installFromConda(action, ...names) {
  const packages = names.map((name) => `${name}=${CONDA_RUST}`);
  return attempt("micromamba", action, "--yes", "--quiet", "--prefix", conda, "--channel", "conda-forge", ...packages);
}

function setUpRust() {
  if (hasTarget()) return;
  if (!existsSync(join(conda, "lib", "rustlib", TARGET))) {
    say(`Adding Rust's ${TARGET} target`);
    if (attempt("rustup", "target", "add", TARGET) && hasTarget()) return;
    if (output("micromamba", "--version") === undefined) {
      fail(`Rust cannot build wasm yet. Install Rust with rustup, then run: rustup target add ${TARGET}`);
    }
    say(`rustup could not add it, so installing Rust ${CONDA_RUST} with micromamba in ${conda}`);
    if (!installFromConda("create", "rust", `rust-std-${TARGET}`, "rust-src"))
      fail("micromamba could not install Rust.");
  }
  putFirstOnPath(join(conda, "bin"));
}

/** The tools must be the very version of the crate. */
function setUpBindgen() {
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+?)"/);
  const folder = join(cache, `wasm-bindgen-${version}`);
  putFirstOnPath(join(folder, "bin"));
  if (output("wasm-bindgen", "--version") === `wasm-bindgen ${version}`) return;
  say(`Building wasm-bindgen ${version} in ${folder}. This takes a few minutes, once.`);
  run("cargo", "install", "wasm-bindgen-cli", "--version", version, "--locked", "--root", folder);
}

export function setUpCompilers() {
  setUpRust();
  setUpBindgen();
}

export function setUp() {
  setUpPackages();
  setUpCompilers();
}

/** Whether the standard library's source is there, which the threaded engine compiles again with atomics. */
export function setUpRustSource() {
  const sysroot = output("rustc", "--print", "sysroot");
  const isThere = () => existsSync(join(sysroot, "lib", "rustlib", "src", "rust", "library"));
  if (isThere()) return true;
  say("Adding the source of Rust's standard library");
  const isConda = existsSync(conda) && realpathSync(conda) === realpathSync(sysroot);
  if (isConda) installFromConda("install", "rust-src");
  else attempt("rustup", "component", "add", "rust-src");
  return isThere();
}

export function setUpLinters() {
  if (output("cargo", "clippy", "--version") && output("cargo", "fmt", "--version")) return;
  say("Adding clippy and rustfmt");
  run("rustup", "component", "add", "clippy", "rustfmt");
}
