// `npm start`: serves the studio on localhost, and reloads it when the TypeScript changes.

import { buildEngines } from "./engine.js";
import { setUp } from "./toolchain.js";

setUp();
await buildEngines("quick");

const { default: webpack } = await import("webpack");
const { default: DevServer } = await import("webpack-dev-server");
const { default: configure } = await import("../webpack.config.js");
const configuration = configure({}, { mode: "development" });
const server = new DevServer(configuration.devServer, webpack(configuration));
await server.start();
server.middleware.waitUntilValid(() => console.log(`The studio is at http://localhost:${server.options.port}/`));
