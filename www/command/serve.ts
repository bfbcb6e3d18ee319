// Serves the built studio to this computer alone.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

/** The same each time, as the browser keeps autosaves by address. */
const USUAL_PORT = 4173;
const LAST_PORT = 65535;
/** These make the page cross-origin isolated, which threads need. */
const HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cache-Control": "no-cache",
};

/** Gives the address. */
export async function serve(port = USUAL_PORT): Promise<string> {
  if (!Number.isInteger(port) || port < 0 || port > LAST_PORT)
    throw new Error(`--port must be a whole number from 0 to ${LAST_PORT}, but is ${port}`);
  const site = fileURLToPath(new URL("../../site", import.meta.url));
  const server = createServer(
    sirv(site, { etag: true, setHeaders: (response) => response.setHeaders(new Map(Object.entries(HEADERS))) }),
  );
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw error.code === "EADDRINUSE" ? new Error(`port ${port} is in use: choose another with --port`) : error;
  });
  return `http://localhost:${(server.address() as AddressInfo).port}/`;
}
