// `npm run test:webkit`: the page in WebKit, the engine of Safari. It needs WebKitWebDriver, from Debian's
// webkit2gtk-driver, and a display, which `xvfb-run` gives.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { fail, say } from "./shell.js";
import { checkStudio, startSession } from "./webdriver.js";

const DRIVER = "WebKitWebDriver";
const POLL_MILLISECONDS = 100;

/** The driver cannot choose a port itself. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

if (spawnSync(DRIVER, ["--help"]).error) fail("Install WebKit's driver: sudo apt-get install webkit2gtk-driver");
await import("./build.js");

say("Testing the page in WebKit");
const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
const driver = spawn(DRIVER, [`--port=${port}`], { stdio: "inherit" });
try {
  while (!(await fetch(`${origin}/status`).catch(() => undefined))) {
    if (driver.exitCode !== null) fail(`${DRIVER} did not start`);
    await setTimeout(POLL_MILLISECONDS);
  }
  const session = await startSession(origin);
  await checkStudio(session, "webkit").finally(session.end);
  say("WebKit gives the same bits");
} finally {
  driver.kill();
}
