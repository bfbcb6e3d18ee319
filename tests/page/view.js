// Shows projects of a test's own in the studio's view, and reads back what is drawn.

import { decode } from "fast-png";

/** Runs in the page. The project is `window.shown`; the studio's own panels know nothing of it. */
function showProject({ project, view }, { map, layers }) {
  const earlier = window.shown;
  window.shown = new project.constructor(map);
  for (const layer of layers) shown.addLayer(layer);
  view.show(shown);
  earlier?.dispose();
  window.sculpt = (settings, ...places) => {
    const stroke = shown.beginStroke(settings);
    for (const [x, y] of places) stroke.moveTo({ x, y, time: 0 });
    stroke.end();
  };
  return shown.refresh();
}

/** Runs in the page. A WebGL canvas can be read only in the task that drew it. */
function redraw(element) {
  return new Promise((resolve) => {
    const read = () => {
      window.isDrawing = false;
      resolve(element.shadowRoot.querySelector("canvas.view").toDataURL());
    };
    window.isDrawing = true;
    element.view.addEventListener("draw", read, { once: true });
    element.view.adjust({});
  });
}

export function viewOf(studio) {
  /** Runs `action(view, argument)` in the page, and waits for the picture. */
  const run = async (action, argument) => {
    const result = await (await studio.page.locator("terrain-studio").evaluateHandle(({ view }) => view)).evaluate(
      action,
      argument,
    );
    await studio.idle();
    return result;
  };
  return {
    run,
    async show(map, ...layers) {
      await studio.read(showProject, { map, layers });
      await studio.idle();
    },
    /** The CSS pixel of the ground at metres east and south. */
    locate: (x, y) => studio.read(({ view }, [x, y]) => view.locate([x, shown.surface.probe(x, y).height, y]), [x, y]),
    /** The canvas alone, without the panels that lie over it. */
    picture: async () => pictureOf(Buffer.from((await studio.read(redraw)).split(",")[1], "base64")),
  };
}

/** A PNG's bytes, and its color at a pixel. */
export function pictureOf(png) {
  const { data, width, height, channels } = decode(png);
  const at = ({ x, y }) => [...data.subarray(channels * (Math.floor(y) * width + Math.floor(x))).subarray(0, 3)];
  return { data, width, height, at };
}

/** The share of bytes in which two pictures plainly differ. */
export function difference(first, second) {
  return first.data.filter((value, index) => Math.abs(value - second.data[index]) > 8).length / first.data.length;
}
