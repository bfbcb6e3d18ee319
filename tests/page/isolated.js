// Serves a folder as a cross-origin isolated site.

import { join } from "node:path";
import { root } from "../../scripts/shell.js";
import configure from "../../webpack.config.js";
import { serveFolder } from "./studio.js";

/** The very headers of `npm start`. */
export const ISOLATING = configure({}, {}).devServer.headers;

export function serveIsolated(folder = join(root, "dist")) {
  return serveFolder(folder, ISOLATING);
}
