// `npm run build`. With `--quick` it leaves out the slow steps that only make the engines smaller and faster.

import { parseArgs } from "node:util";
import { buildPackage, buildSite, shrinkEngines } from "./bundle.js";
import { buildEngines } from "./engine.js";
import { setUp } from "./toolchain.js";

const { quick } = parseArgs({ options: { quick: { type: "boolean" } } }).values;

setUp();
await buildEngines(quick ? "quick" : "release");
if (!quick) shrinkEngines();
buildPackage();
await buildSite();
