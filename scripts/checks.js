// The checks that `npm test` and `npm run check` are made of.

import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { run as runTests } from "node:test";
import { spec } from "node:test/reporters";
import { browserFlags, isRoot, setUpBrowser } from "./browser.js";
import { targetFolder } from "./engine.js";
import { fail, packageCommand, root, run, runAlongside, say } from "./shell.js";
import { TARGET } from "./toolchain.js";

/** Each file of page tests has a browser, and more than this would only wait for memory. */
const MOST_TEST_FILES_AT_ONCE = 6;

/** They have the quick engine's profile, and so use what it has compiled. */
export const WASM_TESTS = ["cargo", "test", "--locked", "--target", TARGET, "--profile", "quick", "--test", "portable"];
export const WASM_TEST_SECONDS = "300";

export function checkFormat() {
  say("Checking the format, and linting the scripts");
  run("cargo", "fmt", "--check");
  run(...packageCommand("@biomejs/biome/bin/biome", "ci", "--error-on-warnings"));
}

/**
 * From now on clippy compiles our two crates, and a warning fails the build. That lints them for each target that is
 * built, where `cargo clippy` would go through every dependency once more for each.
 */
export function lintWhileCompiling() {
  process.env.RUSTC_WORKSPACE_WRAPPER = "clippy-driver";
  process.env.CLIPPY_ARGS = "-Dwarnings";
}

/** For when nothing is built natively. */
export function lintNatively() {
  const command = ["cargo", "clippy", "--locked", "--quiet", "--all-targets", "--", "--deny", "warnings"];
  return runAlongside("Linting the crate natively", command);
}

export function testNatively() {
  return runAlongside("Testing the crate natively", ["cargo", "test", "--locked", "--quiet", "--profile", "checked"]);
}

export function testAsWasm() {
  const { browser, driver } = setUpBrowser();
  const folder = targetFolder();
  const capabilities = join(folder, "webdriver.json");
  const args = [...browserFlags, ...(isRoot ? ["--no-sandbox"] : [])];
  mkdirSync(folder, { recursive: true });
  writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary: browser, args } }));
  return runAlongside("Testing the crate as wasm in Chromium", WASM_TESTS, {
    CHROMEDRIVER: driver,
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
    WASM_BINDGEN_TEST_TIMEOUT: WASM_TEST_SECONDS,
  });
}

/** The paths of the test files in a folder of `tests`. */
export function testFiles(suite) {
  const folder = join(root, "tests", suite);
  return readdirSync(folder)
    .filter((name) => name.endsWith(".test.js"))
    .map((name) => join(folder, name));
}

/** Starts the files in the order given, which `node --test` does not. One more than the cores, as each often waits. */
export async function testInNode(title, files) {
  say(title);
  const concurrency = Math.min(availableParallelism() + 1, MOST_TEST_FILES_AT_ONCE);
  const failures = [];
  const results = runTests({ files, concurrency }).on("test:fail", ({ name }) => failures.push(name));
  const report = results.compose(new spec());
  report.pipe(process.stdout);
  await once(report, "end");
  if (failures.length === 0) return;
  await new Promise((resolve) => process.stdout.write("", resolve));
  fail(`Failed: ${failures.join("; ")}`);
}
