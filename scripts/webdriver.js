// Drives a browser other than Chromium through its WebDriver server, and checks the studio in it.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.js";

const SCRIPT_MILLISECONDS = 300_000;

async function request(address, body, method = "POST") {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const { value } = await (await fetch(address, options)).json();
  if (value?.error) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

/** Opens a window of the driver at `origin`. */
export async function startSession(origin, capabilities = {}) {
  const alwaysMatch = { timeouts: { script: SCRIPT_MILLISECONDS }, ...capabilities };
  const { sessionId } = await request(`${origin}/session`, { capabilities: { alwaysMatch } });
  const send = (path, body, method) => request(`${origin}/session/${sessionId}${path}`, body, method);
  const evaluate = (work, argument) =>
    send("/execute/sync", { script: `return (${work})(arguments[0])`, args: [argument ?? null] });
  return {
    send,
    evaluate,
    /** Runs `work(element, argument)` in the page, once the studio is idle. */
    read: (work, argument) =>
      evaluate(
        `async (argument) => {
          const element = document.querySelector("terrain-studio");
          await element.idle();
          return (${work})(element, argument);
        }`,
        argument,
      ),
    /** Kept in test-results, for people to look at. */
    async screenshot(name) {
      await evaluate(() => document.querySelector("terrain-studio").idle());
      mkdirSync(join(root, "test-results"), { recursive: true });
      writeFileSync(join(root, "test-results", `${name}.png`), await send("/screenshot", undefined, "GET"), "base64");
    },
    end: () => send("", undefined, "DELETE"),
  };
}

/** With threads and without, the built site must make the land that Node makes, and keep edits as a user's would be. */
export async function checkStudio(session, browserName) {
  const { fingerprints, heightsOf, nativeFingerprints } = await import("../tests/helpers.js");
  const { serveIsolated } = await import("../tests/page/isolated.js");
  const { serveFolder } = await import("../tests/page/studio.js");
  const { init, Project } = await import("terrasketch");
  await init();
  const cases = nativeFingerprints();
  const island = heightsOf(Project.fromPreset("island"));
  const servers = { plain: await serveFolder(join(root, "dist")), threaded: await serveIsolated() };
  try {
    for (const [engine, { origin }] of Object.entries(servers)) {
      await session.send("/url", { url: `${origin}/site/` });
      const heights = await session.read(({ project }) => Array.from(project.surface.heights));
      assert.deepEqual(Float32Array.from(heights), island);
      await session.screenshot(`${browserName}-${engine}-loaded`);
      await checkSculpting(session);
      await session.screenshot(`${browserName}-${engine}-sculpted`);
      await checkExport(session);
      await session.screenshot(`${browserName}-${engine}-exported`);
      assert.deepEqual(await session.evaluate(fingerprints, { entry: "/package/library/index.js", cases }), cases);
    }
  } finally {
    for (const server of Object.values(servers)) server.close();
  }
}

const moveTo = ({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });

/** Presses the mouse at the first pixel, and lets go at the last. */
function drag(session, [first, ...others]) {
  const actions = [
    moveTo(first),
    { type: "pointerDown", button: 0 },
    ...others.map(moveTo),
    { type: "pointerUp", button: 0 },
  ];
  return session.send("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
}

/** Clicks the first button within `selector` whose label starts with `label`. */
async function press(session, selector, label = "") {
  const locate = ({ shadowRoot }, [selector, label]) => {
    const isNamed = (button) => (button.ariaLabel ?? button.textContent).trim().startsWith(label);
    const button = [...shadowRoot.querySelectorAll(selector)].find(isNamed);
    button.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = button.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  await drag(session, [await session.read(locate, [selector, label])]);
}

/** A stroke of the mouse raises the sea floor, and is there after a reload, with no copy left in Open. */
async function checkSculpting(session) {
  const height = () => session.read(({ project }) => project.surface.probe(6500, 7000).height);
  const before = await height();
  await drag(session, await session.read((element) => [6000, 6500, 7000].map((x) => element.locate(x, 7000))));
  const after = await height();
  assert.ok(after > before + 20, `the stroke took the ground from ${before} m to ${after} m`);
  await session.send("/refresh", {});
  assert.equal(await height(), after);
  await press(session, "header button", "Open");
  assert.equal(await session.read(({ shadowRoot }) => shadowRoot.querySelectorAll("dialog .recent li").length), 0);
  await press(session, "dialog button", "Close");
}

/** The Export dialog gives files. They are caught on their way out, so that nothing lands in Downloads. */
async function checkExport(session) {
  await session.read((element) => {
    element.addEventListener("export", (event) => {
      event.preventDefault();
      window.exported = event.detail;
    });
  });
  await press(session, "header button", "Export");
  await press(session, "dialog .primary");
  const sizes = await session.read(() => window.exported?.files.map(({ bytes }) => bytes.length));
  assert.ok(sizes?.length > 0 && Math.max(...sizes) > 100_000, `the export's files have ${sizes} bytes`);
}
