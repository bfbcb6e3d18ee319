// Opens the studio on a tiny map, and draws only where a test reads pixels. Software rendering is slow.

import { findHeadlessShell } from "../../scripts/browser.js";
import { startBrowser } from "./studio.js";

const TINY_SIZE = 33;
/** With SCREENSHOTS=1 everything is drawn, and the tests leave pictures in test-results for people to look at. */
const KEEPS_SCREENSHOTS = Boolean(process.env.SCREENSHOTS);

/** Runs in the page. A draw that is left out still goes to WebGL with no vertices, so that its state is checked. */
function limitDrawing(drawing) {
  const gl = WebGL2RenderingContext.prototype;
  const isWanted = (context, name) => {
    if (window.isDrawing) return true;
    // Shadows are kept from frame to frame, so a page that will be read needs them all along.
    const isScene = name === "drawElementsInstanced" || context.isEnabled(gl.DEPTH_TEST);
    return drawing === "asked" && !isScene;
  };
  const countPositions = { drawArrays: 2, drawArraysInstanced: 2, drawElementsInstanced: 1 };
  for (const [name, position] of Object.entries(countPositions)) {
    const draw = gl[name];
    gl[name] = function (...values) {
      draw.apply(this, isWanted(this, name) ? values : values.with(position, 0));
    };
  }
  const { blitFramebuffer } = gl;
  gl.blitFramebuffer = function (...values) {
    if (isWanted(this, "blitFramebuffer")) blitFramebuffer.apply(this, values);
  };
}

/** Runs in the page. Gives the studio those of `attributes` that its page has not. */
function setAttributes(attributes) {
  const set = () => {
    const element = document.querySelector("terrain-studio");
    for (const [name, value] of Object.entries(attributes)) {
      if (element && !element.hasAttribute(name)) element.setAttribute(name, value);
    }
  };
  // This comes after the page is parsed, and before its script runs.
  document.addEventListener("readystatechange", set, { once: true });
}

/**
 * Like `startBrowser`, with two more options for `open`. `attributes` go on the studio. `drawing` is "never", "always",
 * or "asked": while the test has set `window.isDrawing`.
 */
export async function startCheapBrowser() {
  const browser = await startBrowser(findHeadlessShell());
  const open = async ({ attributes = { size: TINY_SIZE }, drawing = "never", before, ...options } = {}) => {
    const economize = async (page) => {
      await page.addInitScript(setAttributes, attributes);
      if (drawing !== "always" && !KEEPS_SCREENSHOTS) await page.addInitScript(limitDrawing, drawing);
      await before?.(page);
    };
    const studio = await browser.open({ ...options, before: economize });
    if (!KEEPS_SCREENSHOTS) studio.screenshot = async () => {};
    return studio;
  };
  return { ...browser, open };
}
