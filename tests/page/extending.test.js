// A host's own operation and tool, in the studio.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());

/** Runs in the page, before the engine has loaded. With `?plain` it defines nothing. */
function extend({ defineOperation }, studio) {
  window.errors = [];
  studio.addEventListener("error", ({ detail }) => window.errors.push(detail.error.message));
  if (location.search === "?plain") return;
  defineOperation({
    name: "ripples",
    help: "Rings around a place.",
    parameters: { amplitude: { default: 60, min: 0, max: 200 }, center: { kind: "place" } },
    run({ heights, width, cellSize }, { amplitude, center }) {
      if (amplitude === 13) throw new Error("<b>unlucky</b>");
      heights.forEach((height, cell) => {
        const away = Math.hypot((cell % width) * cellSize - center.x, Math.floor(cell / width) * cellSize - center.y);
        heights[cell] = height + amplitude * Math.sin(away / 150);
      });
    },
  });
  window.removeTool = studio.addTool({
    name: "posts",
    title: "<i>Posts",
    hint: "<img src=x> Drag to lay posts.",
    icon: "⚑",
    parameters: { label: "Post", fails: ["never", "press", "move", "end"] },
    press({ project, x, y, height, parameters: { label, fails } }) {
      const lay = (moment, { x, y }) => {
        project.addMarker({ name: `${label} ${project.markers.length}`, x, y });
        if (fails === moment) throw new Error(`no ${moment}`);
      };
      window.pressed = { x, y, height };
      lay("press", { x, y });
      return {
        move: (point) => lay("move", point),
        end: (point) => lay("end", point),
        cancel: () => Object.assign(window, { wasCancelled: true }),
      };
    },
  });
}

const HOST_PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin: 0">
  <terrain-studio autosave="extending" preset="hills" style="height: 100vh"></terrain-studio>
  <script type="module">
    import * as all from "/site/terrasketch.js";
    (${extend})(all, document.querySelector("terrain-studio"));
  </script>`;

const before = (tab) => tab.route("**/host*", (route) => route.fulfill({ contentType: "text/html", body: HOST_PAGE }));
const studio = await browser.open({ before, address: `${browser.origin}/host`, hasTouch: true });
const { page } = studio;
await studio.idle();
const extent = await studio.read(({ project }) => project.extent);
const at = (east, south) => [east * extent, south * extent];
const takeErrors = () => page.evaluate(() => window.errors.splice(0));
const markerCount = () => studio.read(({ project }) => project.markers.length);

test("a host's tool makes one undo step of a press, and none if it is abandoned or throws", async () => {
  await studio.edit((element) => element.setAttribute("seed", "2"));
  await studio.press("<i>Posts");
  assert.equal(await page.locator(".tool-settings .hint").textContent(), "<img src=x> Drag to lay posts.");
  await studio.type("Label", "Pole");
  await studio.drag([at(0.4, 0.5), at(0.6, 0.5)]);
  const { markers, ground, pressed } = await studio.read(({ project }) => ({
    markers: project.markers,
    ground: project.surface.probe(window.pressed.x, window.pressed.y).height,
    pressed: window.pressed,
  }));
  assert.deepEqual([markers.length, markers[0].name], [6, "Pole 0"]);
  assert.ok(Math.abs(pressed.x - 0.4 * extent) < 0.01 * extent && Math.abs(pressed.height - ground) < 1);
  await studio.screenshot("host-tool");
  await studio.keys("Control+z");
  await studio.drag([at(0.4, 0.5), at(0.6, 0.5)], { beforeRelease: () => page.keyboard.press("Escape") });
  assert.equal(await page.evaluate(() => window.wasCancelled), true);
  for (const moment of ["Press", "Move", "End"]) {
    await page.getByLabel("Fails").selectOption(moment);
    await studio.drag([at(0.4, 0.5), at(0.6, 0.5)]);
    assert.deepEqual(await takeErrors(), [`tool "<i>Posts": no ${moment.toLowerCase()}`]);
    assert.match(await page.locator(".message.error").textContent(), /Tool "<i>Posts": no/);
  }
  const history = await studio.read(({ project }) => [project.markers.length, project.canUndo, project.canRedo]);
  assert.deepEqual(history, [0, false, true]);
});

test("it works by touch and by keyboard, until it is removed", async () => {
  await page.getByLabel("Fails").selectOption("Never");
  const { x, y } = await studio.locate(...at(0.3, 0.7));
  await page.touchscreen.tap(x, y);
  await studio.idle();
  assert.equal(await markerCount(), 2);
  await page.mouse.click(x, y);
  assert.equal(await markerCount(), 4, "a press on its own marker is the tool's");
  await studio.keys("Escape", "Enter");
  assert.equal(await markerCount(), 6);
  await studio.keys("Control+z", "Control+z", "Control+z");
  await studio.edit(() => window.removeTool());
  assert.equal(await page.getByRole("button", { name: "<i>Posts" }).count(), 0);
  assert.equal(await page.locator(".tool-settings h2").textContent(), "Hill");
});

test("a host's operation is added from the menu, has handles, and a failure can be undone", async () => {
  const plain = await studio.heights();
  await studio.press("Add layer");
  await page.getByRole("button", { name: "Rings around a place." }).click();
  await studio.idle();
  assert.notDeepEqual(await studio.heights(), plain);
  await studio.drag([at(0.5, 0.5), at(0.3, 0.5)]);
  const { center } = await studio.read(({ project }) => project.layers.at(-1).parameters);
  assert.ok(Math.abs(center.x - 0.3 * extent) < 0.02 * extent);
  await studio.screenshot("host-operation");
  const rippled = await studio.heights();
  await studio.type("Amplitude", 13);
  assert.deepEqual(await takeErrors(), ['layer "Ripples": ripples: <b>unlucky</b>']);
  assert.deepEqual(await studio.heights(), rippled);
  await studio.screenshot("host-failure");
  assert.equal(await page.locator("li", { hasText: "Ripples" }).locator(".warning").count(), 1);
  const shown = await page.getByRole("region", { name: "Selected layer" }).locator(".error").textContent();
  assert.equal(shown, 'Layer "Ripples": <b>unlucky</b>.');
  await page.locator(".message.error", { hasText: "<b>unlucky</b>" }).getByRole("button", { name: "Undo" }).click();
  await studio.idle();
  assert.equal(await studio.read(({ project }) => project.isCurrent), true);
});

test("the autosave opens whole where the operation is not defined, and says why it cannot be changed", async () => {
  await studio.type("Amplitude", 90);
  const rippled = await studio.heights();
  await page.goto(`${browser.origin}/host?plain`);
  await studio.idle();
  assert.deepEqual(await studio.heights(), rippled);
  await page.locator("button.layer", { hasText: "Ripples" }).click();
  const panel = page.getByRole("region", { name: "Selected layer" });
  assert.match(await panel.locator(".error").textContent(), /"ripples" is not defined here/);
  const amplitude = panel.getByLabel("Amplitude", { exact: true });
  assert.deepEqual([await amplitude.inputValue(), await amplitude.isDisabled()], ["90", true]);
  await studio.screenshot("host-undefined");
  await studio.type("Strength", 0.5, panel);
  assert.notDeepEqual(await studio.heights(), rippled);
  assert.deepEqual(await takeErrors(), []);
});
