// `npm run build`

import { buildPackage, buildSite, optimizeEngine } from "./bundle.js";
import { buildEngine } from "./engine.js";
import { setUp } from "./toolchain.js";

setUp();
await buildEngine();
optimizeEngine();
buildPackage();
await buildSite();
