import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());

const DIALOGS = ["New", "Open", "Share", "Export", "Add layer", "Crop or extend", "Help"];

test("axe-core finds nothing serious in any panel or dialog", async () => {
  const studio = await browser.open();
  const { page } = studio;
  await studio.start("Canyon", 129);
  await page.evaluate(axe.source);
  const check = async (state) => {
    const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${state}: ${id}: ${nodes[0].html}`),
      [],
    );
  };
  await studio.read(({ project }) => {
    project.addLayer({ operation: "path", mask: { by: "slope" } });
    project.addMarker({ x: 4000, y: 4000 });
  });
  for (const choice of await page.locator(".rail button, .layer, .view-corner [aria-expanded]").all()) {
    await choice.click();
    await check(await choice.innerText());
  }
  for (const name of DIALOGS) {
    await studio.tab(name === "Crop or extend" ? "Map" : "Land");
    await studio.press(name);
    await check(name);
    await page.keyboard.press("Escape");
  }
  await page.close();
});

test("Tab reaches every control, and a road is laid and moved with no pointer", async () => {
  const studio = await browser.open();
  const { page } = studio;
  await studio.start("Hills", 129);
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
    await studio.idle();
  };
  await page.locator("canvas.view").focus();
  await keys("Digit9", "Enter", ...Array(6).fill("Shift+ArrowLeft"));
  await keys("Enter");
  await keys("Escape");
  const points = () => studio.read(({ project }) => project.layers.at(-1).parameters.points);
  const [first] = await points();
  await keys("Tab", "ArrowDown");
  assert.ok((await points())[0].y > first.y);

  const unreached = () =>
    studio.read(({ shadowRoot }) => {
      shadowRoot.activeElement?.setAttribute("data-reached", "");
      return (
        [...shadowRoot.querySelectorAll("button, input, select, summary, [role=button]")]
          // The arrows go from tab to tab.
          .filter(({ ariaSelected }) => ariaSelected !== "false")
          .filter((control) => control.checkVisibility() && !control.hasAttribute("data-reached"))
          .map(({ ariaLabel }) => ariaLabel)
      );
    });
  await page.getByRole("button", { name: "New", exact: true }).focus();
  for (let presses = 0; presses < 150 && (await unreached()).length > 0; presses++) await page.keyboard.press("Tab");
  assert.deepEqual(await unreached(), []);
  await page.close();
});

test("on a phone everything fits, and each tab is one press away", async () => {
  const studio = await browser.open({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  const { page } = studio;
  await studio.idle();
  await studio.screenshot("phone");
  for (const control of await page.locator("header button:visible").all()) {
    const { x, width } = await control.boundingBox();
    assert.ok(x >= 0 && x + width <= 390, await control.getAttribute("aria-label"));
  }
  assert.equal(await page.getByRole("button", { name: "Add layer" }).isVisible(), false);
  for (const name of ["Map", "Ground", "Land"]) {
    await studio.tab(name);
    assert.ok(await page.getByRole("tabpanel", { name }).isVisible());
    await studio.screenshot(`phone-${name.toLowerCase()}`);
    await studio.press("Close the panel");
    assert.deepEqual([await page.getByRole("tabpanel").count(), await page.locator(".rail").isVisible()], [0, true]);
  }
  await page.close();
});
