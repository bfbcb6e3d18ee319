// Fetches a real place as the command's input.

import {
  type Area,
  fetchHeightmap,
  landmarks,
  parseCoordinates,
  type TaskOptions,
  type TileSource,
} from "../library/index.js";
import { type Flag, UsageError } from "./flags.js";
import { type Input, projectOf } from "./input.js";

export const placeFlags = (): Flag[] => [
  {
    name: "at",
    kind: "text",
    help: `The middle's coordinates, or one of ${landmarks.map(({ name }) => name).join(", ")}.`,
  },
  { name: "extent", kind: "number", help: "The longer side in metres. Default: 10000, or a famous landscape's own." },
  { name: "aspect", kind: "number", help: "The width over the height. Default: 1." },
  { name: "samples", kind: "number", help: "Those to fetch along the longer side, up to 4097. Default: 1025." },
  { name: "tileUrl", kind: "text", help: "With {z}, {x} and {y} in it. Default: the open Terrain Tiles on AWS." },
  { name: "tileEncoding", kind: "choice", options: ["terrarium", "terrainRgb"], help: "Default: terrarium." },
  { name: "tileZoom", kind: "number", help: "The finest that the service has. Default: 15." },
  { name: "tileSize", kind: "choice", options: [256, 512], help: "Pixels. Default: 256." },
  { name: "tileCredit", kind: "text", help: "What the service asks to have said." },
];

export async function fetchProject(flags: Record<string, unknown>, task: TaskOptions): Promise<Input> {
  const { at, aspect, samples, tileUrl, tileEncoding, tileZoom, tileSize, tileCredit } = flags;
  if (typeof at !== "string") throw new UsageError("give the place with --at");
  const tiling = { encoding: tileEncoding, maxZoom: tileZoom, tileSize, credit: tileCredit };
  if (tileUrl === undefined && Object.values(tiling).some((value) => value !== undefined))
    throw new UsageError("the other --tile options describe a service of your own, so give its --tile-url too");
  const landmark = landmarks.find(({ name }) => name.toLowerCase() === at.toLowerCase());
  const { latitude, longitude } = landmark ?? parseCoordinates(at);
  const area = { latitude, longitude, extent: flags.extent ?? landmark?.extent, aspect, size: samples } as Area;
  const source = tileUrl === undefined ? undefined : ({ url: tileUrl, ...tiling } as TileSource);
  const { notes, ...map } = await fetchHeightmap(area, { source, ...task });
  return { project: projectOf(map, landmark?.name ?? `${latitude}, ${longitude}`), notes };
}
