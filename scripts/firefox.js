// `npm run test:firefox`: the wasm tests and the page in Firefox. It needs Firefox and geckodriver on the PATH,
// and for WebGL a display, which `xvfb-run` gives.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { WASM_TEST_SECONDS, WASM_TESTS } from "./checks.js";
import { fail, output, run, say } from "./shell.js";
import { checkStudio, startSession } from "./webdriver.js";

if (!output("geckodriver", "--version"))
  fail("Install Firefox and geckodriver, for example: cargo install geckodriver");
await import("./build.js");

say("Testing the crate as wasm in Firefox");
Object.assign(process.env, { GECKODRIVER: "geckodriver", WASM_BINDGEN_TEST_TIMEOUT: WASM_TEST_SECONDS });
run(...WASM_TESTS);

say("Testing the page in Firefox");
const driver = spawn("geckodriver", ["--port", "0", "--websocket-port", "0"]);
try {
  const [host] = String(await once(driver.stdout, "data")).match(/127\.0\.0\.1:\d+/);
  driver.stdout.resume();
  driver.stderr.resume();
  const session = await startSession(`http://${host}`);
  await checkStudio(session, "firefox").finally(session.end);
  say("Firefox gives the same bits");
} finally {
  driver.kill();
}
