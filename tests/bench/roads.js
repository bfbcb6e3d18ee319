// Routing, and how roads and pads grow in number.

import { Project } from "terrasketch";
import { heading, median, within } from "./measure.js";

/** Ten times the roads or pads may take this many times as long. */
const MOST_GROWTH = 12;

/** The dry, gentle place that is nearest to one end of the map's diagonal. */
function siteFrom(project, corner) {
  const shares = Array.from({ length: 80 }, (_, step) => Math.abs(corner - (0.05 + step / 200)));
  const places = shares.map((share) => ({ x: share * project.extent, y: share * project.extent }));
  return places.find(({ x, y }) => {
    const { height, slope } = project.surface.probe(x, y);
    return height > project.seaLevel + 5 && slope < 15;
  });
}

async function timeLaying(count, layerAt) {
  const lay = () => {
    const project = new Project({ size: 1025, extent: 8000 });
    project.addLayer({ operation: "hill", parameters: { radius: 4000, height: 100 } });
    project.refreshNow();
    for (let index = 0; index < count; index++)
      project.addLayer(layerAt(200 + 240 * (index % 32), 200 + 240 * (index >> 5)));
    project.refreshNow();
    project.dispose();
  };
  return median(lay);
}

export async function roads(y) {
  heading("Roads, 1025²");
  for (const preset of ["hills", "island", "alpine", "volcano", "canyon"]) {
    const project = Project.fromPreset(preset);
    await project.refresh();
    const routing = { from: siteFrom(project, 0), to: siteFrom(project, 1) };
    within(`\`route\` across \`${preset}\``, await median(() => project.route(routing)), ["Y", y], 0.7);
    within("The same by `routeAsync`", await median(() => project.routeAsync(routing)), ["Y", y], 0.7);
    project.dispose();
  }
  const layers = {
    pads: (x, y) => ({ operation: "pad", parameters: { x, y, width: 40 } }),
    roads: (x, y) => ({
      operation: "path",
      parameters: {
        points: [
          { x, y },
          { x: x + 240, y: y + 100 },
        ],
        width: 10,
      },
    }),
  };
  for (const [name, layerAt] of Object.entries(layers)) {
    const hundred = await timeLaying(100, layerAt);
    within(`Adding 100 ${name}`, hundred, ["Y", y]);
    within(`Adding 1,000 ${name}`, await timeLaying(1000, layerAt), ["hundred", hundred], MOST_GROWTH);
  }
}
