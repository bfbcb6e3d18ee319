// `npm test`: every check and test. Work that shares no build folder goes on at once, so that no core waits.

import { availableParallelism } from "node:os";
import { setUpBrowser, setUpHeadlessShell } from "./browser.js";
import { buildPackage, buildSite } from "./bundle.js";
import { checkFormat, lintWhileCompiling, testAsWasm, testFiles, testInNode, testNatively } from "./checks.js";
import { buildEngines } from "./engine.js";
import { setUpGdal } from "./gdal.js";
import { say } from "./shell.js";
import { setUp, setUpLinters } from "./toolchain.js";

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

setUp();
setUpLinters();
setUpGdal();
setUpBrowser();
setUpHeadlessShell();
checkFormat();
lintWhileCompiling();
// Three builds run at once, and would slow each other if each took every core.
process.env.CARGO_BUILD_JOBS ??= String(Math.ceil(availableParallelism() / 2));
await Promise.all([testNatively(), checkEngines()]);
say("Every check passed");
