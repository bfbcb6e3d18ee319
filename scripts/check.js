// `npm run check`, for the edit loop: the format, the lints, the types and the quickest tests. It needs no browser.

import { join } from "node:path";
import { buildPackage } from "./bundle.js";
import { checkFormat, lintNatively, lintWhileCompiling, testInNode } from "./checks.js";
import { buildEngine } from "./engine.js";
import { root, say } from "./shell.js";
import { setUp, setUpLinters } from "./toolchain.js";

/** The golden hashes, stored projects, editing, the scheduler, the studio's messages and the order of imports. */
const QUICK_TESTS = ["project", "saving", "stored", "golden", "host", "scheduler", "view", "wording", "order"];

async function checkPackage() {
  await buildEngine("quick");
  buildPackage();
  const files = QUICK_TESTS.map((name) => join(root, "tests", "package", `${name}.test.js`));
  await testInNode("Running the quick tests", files);
}

setUp();
setUpLinters();
checkFormat();
lintWhileCompiling();
await Promise.all([lintNatively(), checkPackage()]);
say("The quick checks passed. `npm test` runs them all");
