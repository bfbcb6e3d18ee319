// A seeded user who never waits. For the long run: ACTIONS=5000 node --test tests/page/abuse.test.js

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { init, Project } from "terrasketch";
import { heightsOf, png } from "../helpers.js";
import { chooser } from "../random.js";
import { startCheapBrowser } from "./cheap.js";

await init();
const browser = await startCheapBrowser();
after(() => browser.close());

const COUNT = Number(process.env.ACTIONS ?? 150);
const SEED = Number(process.env.SEED ?? 1);
const MOST_MEBIBYTES = 200;
const OPERATIONS = [
  "noise",
  "rivers",
  "smooth",
  "terrace",
  "warp",
  "thermal",
  "stamp",
  "path",
  "pad",
  "curve",
  "island",
];
/** What a user can bring about, and is told of. Any other message is a fault. */
const REFUSALS =
  /stroke is under way|select the layer|layers changed while|that of (a visible layer|one of the project's)|another place than|three corners|outline holds no ground|outline lies outside|inside a region|still used by|must be square|map until rivers/i;

function actionsFor(studio, { share, below, among }) {
  const { page } = studio;
  const click = (selector) =>
    studio.read(
      ({ shadowRoot }, [selector, at]) => {
        const found = shadowRoot.querySelectorAll(selector);
        found[Math.floor(at * found.length)]?.dispatchEvent(new MouseEvent("click"));
      },
      [selector, share()],
    );
  const move = () => page.mouse.move(380 + 380 * share(), 130 + 200 * share());
  const press = async (key, times = 1) => {
    await studio.read(({ shadowRoot }) => shadowRoot.querySelector("canvas.view").focus());
    for (let count = 0; count < times; count++) await page.keyboard.press(key);
  };
  const drag = async (meanwhile) => {
    await move();
    await page.mouse.down();
    await move();
    await meanwhile?.();
    await page.mouse.up();
  };
  const edit = (change) =>
    studio.read(change, { pick: share(), operation: among(OPERATIONS), size: among([65, 129, 200, 257, 400]) });
  const choose = (label) =>
    studio.read(
      ({ shadowRoot }, [label, at]) => {
        const menu = shadowRoot.querySelector(`select[aria-label='${label}']`);
        if (menu) menu.selectedIndex = Math.floor(at * menu.length);
        menu?.dispatchEvent(new Event("change"));
      },
      [label, share()],
    );
  const outline = async () => {
    for (let corner = 0; corner < 3; corner++) await drag();
    await press("Enter");
  };
  const addCondition = async () => {
    await click(".add-condition");
    // The menu waits for the land beneath the layer.
    await studio.idle();
    await click(".rule-menu button:not([aria-label=Picture])");
    if (await page.getByLabel("Cancel the outline").isVisible()) await outline();
  };
  const nameMask = async () => {
    await click("[aria-label='Name this mask']");
    await studio.read(({ shadowRoot }) => shadowRoot.querySelector(".naming")?.requestSubmit());
  };
  const picture = Buffer.from(png(40, 30, (column, row) => 900 * column + 7 * row * row)).toString("base64");
  return [
    [20, () => drag()],
    [3, () => drag(() => press(among(["Escape", "Control+z", "Digit2"])))],
    [2, () => drag(() => click("[aria-label=Undo], [aria-label='New seed'], [aria-label=Flat], .layer + button"))],
    [12, () => click(".rail button")],
    [4, () => click(".tool-settings :is(.segments, .toggles) button")],
    [5, () => press("Control+z", 1 + below(12))],
    [4, () => press("Control+y", 1 + below(12))],
    [6, () => click(".layer, .layer + button")],
    [8, () => click(".layer-actions button")],
    [4, () => click("[aria-label='Delete layer']")],
    [3, () => click("[role=tab]")],
    [3, () => click("#tab-Land")],
    [5, () => addCondition()],
    [
      6,
      () => click(".mask :is(.words, [aria-pressed], [aria-label^=Remove], [aria-label^=Clear], [aria-label^=Paint])"),
    ],
    [1, () => nameMask()],
    [2, () => click(".folder, .named-masks button:not(.mask *)")],
    [1, () => choose("In group")],
    [1, () => click("#tab-Map").then(() => choose("Symmetry"))],
    [1, () => click(".rail [aria-label=Lock]").then(outline)],
    [2, () => click(".rail [aria-label=Region]").then(outline)],
    [2, () => click(".rail [aria-label=Lake]").then(outline)],
    [2, () => click(".landscapes button")],
    [4, () => click("footer button")],
    [2, () => click("[aria-label='New seed']")],
    [
      5,
      () =>
        studio.read(
          ({ shadowRoot }, [at, value]) => {
            const sliders = shadowRoot.querySelectorAll(
              "[aria-label='Selected layer'] :is([aria-label='Strength slider'], [aria-label='Height slider']), [aria-label='Sea level slider'], .mask [type=range]",
            );
            const slider = sliders[Math.floor(at * sliders.length)];
            if (!slider) return;
            slider.value = Number(slider.min) + value * (slider.max - slider.min);
            for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name));
          },
          [share(), share()],
        ),
    ],
    [
      4,
      () =>
        edit(({ project }, { operation, pick }) =>
          project.addLayer({ operation }, { index: Math.round(pick * project.layers.length) }),
        ),
    ],
    [3, () => edit(({ project }, { size }) => project.update({ size }))],
    [1, () => edit(({ project }, { pick }) => project.update({ extent: 3000 + 6000 * pick }))],
    [
      1,
      () =>
        edit(({ project }, { pick }) => {
          if (project.symmetry === "rotate4") project.update({ symmetry: "rotate2" });
          project.crop({
            x: (0.2 * pick - 0.1) * project.extent,
            y: 0,
            width: project.extent,
            height: (0.9 + 0.1 * pick) * project.extent,
          });
        }),
    ],
    [2, () => page.setViewportSize({ width: 1020 + below(200), height: 420 + below(100) })],
    [
      1,
      async () => {
        await studio.read((element, picture) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([Uint8Array.fromBase64(picture)], "slope.png"));
          element.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }, picture);
        await page
          .getByRole("dialog")
          .getByRole("radio", { name: among([/^Layer/, /^Stamp/, /^New project/]) })
          .check();
        await page.locator("dialog .primary").click();
        await page.getByRole("dialog").waitFor({ state: "detached" });
      },
    ],
    [0.5, () => studio.read((element, seed) => Object.assign(element, { size: 129, seed }).updateComplete, below(1e6))],
    [
      1,
      async () => {
        const layers = () => studio.read(async (element) => element.ready.then(() => element.project.layers));
        // A bake that is under way is not a finished edit.
        await studio.idle();
        const before = await layers();
        await page.reload();
        assert.deepEqual(await layers(), before);
      },
    ],
  ].flatMap(([weight, action]) => Array(2 * weight).fill(action));
}

test(`${COUNT} random actions leave no error and no stuck progress, and end on the land of a fresh build`, async (context) => {
  const listen = () => {
    addEventListener(
      "error",
      ({ detail }) => {
        if (detail && detail.error.name !== "AbortError") console.info(detail.error.message);
      },
      { capture: true },
    );
  };
  const studio = await browser.open({
    viewport: { width: 1100, height: 460 },
    before: (page) => page.addInitScript(listen),
  });
  const { page, problems } = studio;
  const random = chooser(SEED);
  const memory = [];
  page.on("console", (message) => {
    if (message.type() === "info" && !REFUSALS.test(message.text())) problems.push(message.text());
  });
  await studio.start("Island", 129);
  const actions = actionsFor(studio, random);
  const inspector = await page.context().newCDPSession(page);
  for (let index = 1; index <= COUNT; index++) {
    await random.among(actions)();
    assert.deepEqual(problems, [], `at action ${index}`);
    if (index % Math.ceil(COUNT / 10) > 0) continue;
    await studio.read(({ project }) => project.refresh());
    await studio.idle();
    const shown = await studio.heights();
    const fresh = Project.open(
      Uint8Array.from(await studio.read(({ project }) => [...project.save({ heights: false })])),
    );
    assert.deepEqual([shown, await page.locator("progress").count()], [heightsOf(fresh), 0], `at action ${index}`);
    fresh.dispose();
    await inspector.send("HeapProfiler.collectGarbage");
    const engine = await studio.read(({ project }) => project.surface.heights.buffer.byteLength);
    memory.push(Math.round((engine + (await inspector.send("Runtime.getHeapUsage")).usedSize) / 2 ** 20));
  }
  context.diagnostic(`MiB in the page: ${memory.join(", ")}`);
  assert.ok(Math.max(...memory) < MOST_MEBIBYTES);
  await page.close();
});
