// Rust's standard library with atomics. The threaded engine needs it, and Rust ships none, so it is built like a tool.

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attemptAlongside, output, say } from "./shell.js";
import { cache, setUpRustSource, TARGET } from "./toolchain.js";

export const THREAD_FEATURES = "-Ctarget-feature=+simd128,+atomics,+bulk-memory";

/** Cargo builds the library only for some package. */
const EMPTY_PACKAGE = `
[workspace]

[package]
name = "empty"
edition = "2024"

[lib]
path = "empty.rs"

[profile.release]
codegen-units = 1
panic = "abort"
`;
/** A release's link-time optimization reads the bitcode. */
const FLAGS = `${THREAD_FEATURES} -Cembed-bitcode=yes`;

async function build(sysroot) {
  say(`Building Rust's standard library with atomics in ${sysroot}. This takes a minute, once.`);
  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(`${sysroot}-`);
  const manifest = join(scratch, "Cargo.toml");
  writeFileSync(manifest, EMPTY_PACKAGE);
  writeFileSync(join(scratch, "empty.rs"), "");
  const command = ["cargo", "build", "--quiet", "--release", "--target", TARGET, "-Zbuild-std=panic_abort,std"];
  const variables = { RUSTC_BOOTSTRAP: "1", RUSTFLAGS: FLAGS, RUSTC_WORKSPACE_WRAPPER: "" };
  if (await attemptAlongside([...command, "--manifest-path", manifest, "--target-dir", scratch], variables)) {
    const whole = join(scratch, "sysroot");
    cpSync(join(scratch, TARGET, "release", "deps"), join(whole, "lib", "rustlib", TARGET, "lib"), { recursive: true });
    // It appears all at once, and another checkout may have been quicker.
    if (!existsSync(sysroot)) renameSync(whole, sysroot);
  }
  rmSync(scratch, { recursive: true });
}

/** The folder for rustc's `--sysroot`, or undefined if this Rust cannot build it. */
export async function setUpThreadedSysroot() {
  const recipe = [output("rustc", "--verbose", "--version"), EMPTY_PACKAGE, FLAGS].join("\n");
  const sysroot = join(cache, `std-atomics-${createHash("sha256").update(recipe).digest("hex").slice(0, 12)}`);
  if (!existsSync(sysroot) && setUpRustSource()) await build(sysroot);
  return existsSync(sysroot) ? sysroot : undefined;
}
