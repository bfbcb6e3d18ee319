// `npm test`: every check and test. Work that shares no build folder goes on at once, so that no core waits.

import { availableParallelism } from "node:os";
import { setUpBrowser, setUpHeadlessShell } from "./browser.js";
import { buildPackage, buildSite } from "./bundle.js";
import { checkFormat, lintWhileCompiling, testAsWasm, testFiles, testInNode, testNatively } from "./checks.js";
import { buildEngines } from "./engine.js";
import { setUpGdal } from "./gdal.js";
import { setUpPackages } from "./packages.js";
import { say } from "./shell.js";
import { setUpCompilers, setUpLinters } from "./toolchain.js";

async function checkPackage() {
  buildPackage();
  await buildSite();
  // The longest come first, and the package's short ones fill the end.
  const files = ["installed", "page", "package"].flatMap(testFiles);
  await testInNode("Testing the installed package, the page and the package", files);
}

async function checkEngines() {
  await buildEngines("quick", "rough");
  await Promise.all([testAsWasm(), checkPackage()]);
}

setUpCompilers();
setUpLinters();
setUpGdal();
setUpBrowser();
setUpHeadlessShell();
lintWhileCompiling();
// Three builds run at once, and would slow each other if each took every core.
process.env.CARGO_BUILD_JOBS ??= String(Math.ceil(availableParallelism() / 2));
const checks = Promise.all([testNatively(), checkEngines()]);
// These hold up this script until they end, but not the compilers that it has started.
setUpPackages();
checkFormat();
await checks;
say("Every check passed");
