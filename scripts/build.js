// `npm run build`

import { buildPackage, buildSite, shrinkEngines } from "./bundle.js";
import { buildEngine, buildThreadedEngineBeside } from "./engine.js";
import { setUp } from "./toolchain.js";

setUp();
await buildThreadedEngineBeside(buildEngine);
shrinkEngines();
buildPackage();
await buildSite();
