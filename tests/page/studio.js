// Serves dist/site and drives it in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { browserFlags, setUpBrowser } from "../../scripts/browser.js";
import { root } from "../../scripts/shell.js";

const VIEWPORT = { width: 1100, height: 700 };
/** Long enough for a busy machine that draws in software. */
const PATIENCE_MILLISECONDS = 90_000;

export async function serveFolder(folder, headers = {}) {
  const setHeaders = (response) => response.setHeaders(new Map(Object.entries(headers)));
  const onNoMatch = (request, response) => response.writeHead(request.url === "/favicon.ico" ? 204 : 404).end();
  const server = createServer(sirv(folder, { dev: true, setHeaders, onNoMatch })).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

/** Serves `dist`, so that the site lies under a sub-path with the package beside it. */
export async function startBrowser(executablePath = setUpBrowser().browser) {
  const server = await serveFolder(join(root, "dist"));
  const browser = await chromium.launch({ executablePath, args: browserFlags });
  const { origin } = server;
  return {
    origin,
    browser,
    open: (options) => openStudio(browser, origin, options),
    close: () => browser.close().finally(() => server.close()),
  };
}

async function openStudio(browser, origin, { before, context, address = `${origin}/site/`, ...options } = {}) {
  const page = await (context?.newPage() ?? browser.newPage({ viewport: VIEWPORT, ...options }));
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" || /GL_INVALID|WebGL: /.test(message.text())) problems.push(message.text());
  });
  await before?.(page);
  await page.goto(address);
  const element = page.locator("terrain-studio");
  const studio = {
    page,
    problems,
    /** Runs `read(element, argument)` in the page. */
    read: (read, argument) => element.evaluate(read, argument),
    async idle() {
      await studio.read((element) => element.idle());
      assert.deepEqual(problems, []);
    },
    async press(name) {
      await page.getByRole("button", { name, exact: true }).last().click();
      await studio.idle();
    },
    async keys(...pressed) {
      for (const key of pressed) await page.keyboard.press(key);
      await studio.idle();
    },
    /** Runs `change(element, argument)` in the page, and waits for what comes of it. */
    async edit(change, argument) {
      await studio.read(change, argument);
      await studio.idle();
    },
    tab: (name) => page.getByRole("tab", { name }).click(),
    async type(label, value, within = page) {
      await within.getByLabel(label, { exact: true }).fill(String(value));
      await page.keyboard.press("Enter");
      await studio.idle();
    },
    locate: (x, y) => studio.read((element, place) => element.locate(...place), [x, y]),
    /** Drags the mouse over the ground through places given in metres. */
    async drag(places, { steps = 4, beforeRelease } = {}) {
      const pixels = await Promise.all(places.map((place) => studio.locate(...place)));
      await page.mouse.move(pixels[0].x, pixels[0].y);
      await page.mouse.down();
      for (const { x, y } of pixels.slice(1)) await page.mouse.move(x, y, { steps });
      await beforeRelease?.();
      await page.mouse.up();
      await studio.idle();
    },
    /** Starts a new map from a preset. */
    async start(title, size) {
      await page.getByRole("button", { name: "New", exact: true }).click();
      await page.getByRole("dialog").getByLabel("Size").selectOption(`${size} × ${size}`);
      await studio.press(title);
    },
    async drop(name, bytes, target = page.locator("canvas.view"), pixel = { x: 0, y: 0 }) {
      const transfer = ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      };
      const dataTransfer = await page.evaluateHandle(transfer, [name, [...bytes]]);
      await target.dispatchEvent("drop", { dataTransfer, clientX: pixel.x, clientY: pixel.y });
      await studio.idle();
    },
    /** Opens a picture at the scale that the studio guesses. */
    async openPicture(file) {
      await studio.press("Open");
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), studio.press("Choose a file…")]);
      await chooser.setFiles(file);
      await page.getByText("The grey numbers are a guess").waitFor();
      await studio.press("Open");
      await page.locator("li, .message span").filter({ hasText: file.name }).first().waitFor();
      await studio.idle();
    },
    heights: async () => Float32Array.from(await studio.read((element) => Array.from(element.project.surface.heights))),
    /** Kept in test-results, for people to look at. */
    screenshot(name) {
      mkdirSync(join(root, "test-results"), { recursive: true });
      return page.screenshot({ path: join(root, "test-results", `${name}.png`) });
    },
  };
  return studio;
}
