// What the view asks of the GPU for a frame and for a stroke. These are counts, so they hold on any machine.

import { startBrowser } from "../page/studio.js";
import { viewOf } from "../page/view.js";
import { atMost, heading } from "./measure.js";

const STROKE_RADIUS_CELLS = 64;

/** Runs in the page before its own scripts. Nothing is drawn, since software would take minutes over it. */
function countCalls() {
  const gl = WebGL2RenderingContext.prototype;
  window.counts = { calls: 0, triangles: 0, bytes: 0 };
  const draw = (mode, vertices, instances = 1) => {
    counts.calls++;
    counts.triangles += instances * (mode === gl.TRIANGLES ? vertices / 3 : vertices - 2);
  };
  gl.drawArrays = (mode, _first, vertices, instances) => draw(mode, vertices, instances);
  gl.drawArraysInstanced = gl.drawArrays;
  gl.drawElements = (mode, count, _type, _at, instances) => draw(mode, count, instances);
  gl.drawElementsInstanced = gl.drawElements;
  const texel = (format, type) => (format === gl.RED ? 1 : 4) * (type === gl.FLOAT ? 4 : 1);
  const uploads = {
    bufferData: (_target, data) => data.byteLength,
    texImage2D: (...values) => (values.at(-1).data ?? values.at(-1)).byteLength,
    texSubImage2D: (_target, _level, _x, _y, width, height, format, type) => width * height * texel(format, type),
    texSubImage3D: (_target, _level, _x, _y, _z, width, height, depth, format, type) =>
      width * height * depth * texel(format, type),
  };
  for (const [name, bytesOf] of Object.entries(uploads)) {
    const upload = gl[name];
    gl[name] = function (...values) {
      counts.bytes += bytesOf(...values);
      return upload.apply(this, values);
    };
  }
}

export async function view() {
  const browser = await startBrowser();
  const studio = await browser.open({
    viewport: { width: 1440, height: 900 },
    before: (page) => page.addInitScript(countCalls),
  });
  const { run, show } = viewOf(studio);
  await studio.idle();
  const count = async (action, argument) => {
    await run(() => Object.assign(counts, { calls: 0, triangles: 0, bytes: 0 }));
    await run(action, argument);
    return run(() => counts);
  };
  const stroke = (_view, cells) => {
    const radius = cells * shown.frame.cellSize;
    sculpt({ brush: "hill", radius }, [4000 - radius, 4000], [4000 + radius, 4000]);
  };
  const frames = {};
  const strokes = {};
  console.log(
    "\n| The view at 1440 × 900 | Map | Quality | Draw calls | Triangles | Of them, ground | Uploaded |\n|---|---|---|---|---|---|---|",
  );
  for (const size of [1025, 8193]) {
    await show(
      { size, extent: 8000, seaLevel: -200 },
      { operation: "noise", parameters: { amplitude: 400, octaves: 7 } },
    );
    for (const quality of ["fast", "best"]) {
      const row = async (work, action, argument) => {
        const { calls, triangles, bytes } = await count(action, argument);
        const ground = await run((view) => view.triangles);
        const numbers = [calls, triangles, ground].map((number) => number.toLocaleString("en"));
        console.log(`| ${[work, `${size}²`, quality, ...numbers, `${Math.round(bytes / 1024)} KB`].join(" | ")} |`);
        return { ground, bytes };
      };
      await run((view, quality) => view.adjust({ quality }), quality);
      await run((view) => view.setCamera("orbit"));
      frames[size] = await row("A frame of the whole map", (view) => view.adjust({}));
      strokes[size] = await row(
        `A stroke of radius ${STROKE_RADIUS_CELLS} cells, and its frames`,
        stroke,
        STROKE_RADIUS_CELLS,
      );
      await run(() => shown.undo());
      await run((view) => view.setCamera("walk"));
      await row("A frame on foot", (view) => view.adjust({}));
    }
  }
  heading("The view at 8193², against 1025²");
  atMost("Triangles in the ground of a whole map", frames[8193].ground, 1.1 * frames[1025].ground, "");
  atMost("Uploaded for a stroke", strokes[8193].bytes / 1024, strokes[1025].bytes / 1024, "KB");
  await browser.close();
}
