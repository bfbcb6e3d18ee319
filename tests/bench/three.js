// What a TerrainObject costs its host's thread: to show a new map, to load a built one, and to have a stroke's dab on the GPU.

import { openThreeHost } from "../page/three.js";
import { atMost, heading, percentile, within } from "./measure.js";

const SIZES = [1025, 4097];
const RADIUS_CELLS = 32;
const DABS = 31;
const FRAME_MILLISECONDS = 16;

/** Runs in the page. Nothing is drawn and no mipmaps are made, as software would spend on those what a GPU does not. */
async function measure({ size, radiusCells, dabs }) {
  const gl = renderer.getContext();
  for (const name of ["drawArrays", "drawElements", "drawElementsInstanced", "generateMipmap"]) gl[name] = () => {};
  const camera = cameraAt([4000, 1500, 6000], [4000, 0, 4000]);
  renderer.setSize(1440, 900);
  const timed = async (work) => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  let terrain;
  const preset = Project.fromPreset("alpine", { size });
  const first = await timed(async () => {
    terrain = new TerrainObject(preset, { renderer, camera });
    await new Promise((resolve) =>
      terrain.addEventListener("change", () => terrain.getObjectByName("ground") && resolve()),
    );
  });
  terrain.dispose();
  preset.dispose();

  const project = new Project({ size, extent: 8000, seaLevel: -200 });
  project.addLayer({ operation: "noise", parameters: { amplitude: 400, octaves: 7 } });
  await project.refresh();
  const loading = await timed(async () => {
    terrain = await show(project, camera, { quality: "good" });
  });
  renderer.render(scene, camera);
  const { calls, triangles } = renderer.info.render;
  const radius = radiusCells * project.frame.cellSize;
  const stroke = project.beginStroke({ brush: "hill", radius });
  const times = { shown: [], settled: [] };
  counts.texels = 0;
  for (let dab = 0; dab < dabs; dab++) {
    const shown = await timed(() => {
      stroke.moveTo({ x: 3000 + (dab * radius) / 4, y: 4000, time: 16 * dab });
      renderer.render(scene, camera);
    });
    times.shown.push(shown);
    times.settled.push(shown + (await timed(() => terrain.idle())));
  }
  const texels = counts.texels / dabs;
  stroke.end();
  terrain.dispose();
  project.dispose();
  return { first, loading, calls, triangles, texels, ...times };
}

export async function three(y) {
  const { page, close } = await openThreeHost();
  heading("terrasketch/three at 1440 × 900");
  const texels = [];
  for (const size of SIZES) {
    const result = await page.evaluate(measure, { size, radiusCells: RADIUS_CELLS, dabs: DABS });
    const frame = `${result.calls} draw calls, ${result.triangles.toLocaleString("en")} triangles`;
    within(`Until the first, coarse picture of a new alpine map of ${size}²`, result.first, ["Y", y]);
    within(`Loading a built map of ${size}² (${frame})`, result.loading, ["Y", y]);
    atMost(
      `A dab of radius ${RADIUS_CELLS} cells, and its frame`,
      percentile(result.shown, 0.5),
      FRAME_MILLISECONDS,
      "ms",
    );
    within("The same, until its materials and objects are done", percentile(result.settled, 0.5), ["Y", y]);
    texels.push(result.texels);
  }
  atMost(`Texels sent for a dab at ${SIZES[1]}², against ${SIZES[0]}²`, texels[1], 1.1 * texels[0], "");
  await close();
}
