// `npm test`: every check and test. Work that shares no build folder goes on at once, so that no core waits.

import { setUpBrowser } from "./browser.js";
import { buildPackage, buildSite } from "./bundle.js";
import { checkFormat, lintAsWasm, lintNatively, testAsWasm, testFiles, testInNode, testNatively } from "./checks.js";
import { buildEngines } from "./engine.js";
import { setUpGdal } from "./gdal.js";
import { say } from "./shell.js";
import { setUp, setUpLinters } from "./toolchain.js";

async function checkNatively() {
  await lintNatively();
  await testNatively();
}

async function checkAsWasm() {
  await lintAsWasm();
  await testAsWasm();
}

async function checkPackage() {
  buildPackage();
  await buildSite();
  // The longest come first, and the package's short ones fill the end.
  const files = ["installed", "page", "package"].flatMap(testFiles);
  await testInNode("Testing the installed package, the page and the package", files);
}

async function checkEngines() {
  await buildEngines("quick");
  await Promise.all([checkAsWasm(), checkPackage()]);
}

setUp();
setUpLinters();
setUpGdal();
setUpBrowser();
checkFormat();
await Promise.all([checkNatively(), checkEngines()]);
say("Every check passed");
