// `npm test`: every check and test, the quickest first.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { browserFlags, isRoot, setUpBrowser } from "./browser.js";
import { setUpGdal } from "./gdal.js";
import { fail, root, run, runPackage, say } from "./shell.js";
import { setUp, setUpLinters, setUpRustSource, TARGET } from "./toolchain.js";

setUp();
setUpLinters();
setUpRustSource();
setUpGdal();
const { browser, driver } = setUpBrowser();

say("Checking format and lints");
run("cargo", "fmt", "--check");
runPackage("@biomejs/biome/bin/biome", "ci", "--error-on-warnings");

// The build spends much of its time on one core, so it runs beside the Rust checks.
mkdirSync(join(root, "target"), { recursive: true });
const log = join(root, "target", "build.log");
const logFile = openSync(log, "w");
const building = spawn(process.execPath, ["scripts/build.js", "--quick"], {
  cwd: root,
  stdio: ["ignore", logFile, logFile],
});
const built = once(building, "exit");
process.once("exit", () => building.kill());

for (const target of [[], ["--target", TARGET]]) {
  run("cargo", "clippy", "--locked", "--all-targets", ...target, "--", "--deny", "warnings");
}

say("Testing the crate natively");
run("cargo", "test", "--locked");

say("Testing the crate as wasm in Chromium");
const capabilities = join(root, "target", "webdriver.json");
const args = [...browserFlags, ...(isRoot ? ["--no-sandbox"] : [])];
writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary: browser, args } }));
Object.assign(process.env, {
  CHROMEDRIVER: driver,
  WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
  WASM_BINDGEN_TEST_TIMEOUT: "300",
});
// These examples are tiny, so optimizing would take far longer than it saves.
run(
  "cargo",
  "test",
  "--locked",
  "--config",
  "profile.dev.package.terrasketch-land.opt-level=0",
  "--target",
  TARGET,
  "--test",
  "portable",
);

say("Building the package and the site");
if ((await built)[0] !== 0) fail(readFileSync(log, "utf8"));

say("Testing the page, the package, and the package once installed");
const files = ["page", "package", "installed"].flatMap((suite) =>
  readdirSync(join(root, "tests", suite))
    .filter((name) => name.endsWith(".test.js"))
    .map((name) => join("tests", suite, name)),
);
run(process.execPath, "--test", "--test-concurrency=2", "--test-reporter=spec", ...files);
