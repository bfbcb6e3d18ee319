// Every operation and analysis with its defaults, so that a new one is timed without being listed.

import { operations } from "terrasketch";
import { example, requiredBy } from "../../scripts/example.js";
import { heading, median, within } from "./measure.js";
import { fractal } from "./peers.js";

const POINTWISE_OR_3X3 = [
  "smooth",
  "roughenSmooth",
  "crawlerSmooth",
  "jaggie",
  "normalize",
  "clamp",
  "curve",
  "terrace",
  "constantEdge",
  "merge",
];

/** In Y. A shape's time goes by its size, and so it has none. Landforms have theirs on mountains, at 1025². */
function targetOf({ name, category }) {
  if (name === "diamondSquare") return 0.06;
  return ["shape", "landform"].includes(category) ? undefined : 1;
}

export async function registry(y) {
  heading("With defaults, 2049²");
  const terrain = fractal(2049);
  const original = terrain.heights.slice();
  const restore = () => terrain.heights.set(original);
  const unit = ["Y", y];
  const copy = ["copy", await median(restore)];
  for (const { name, category } of operations.filter(({ category }) => category !== "erode")) {
    const required = requiredBy(name, 1000, 20_000);
    const time = await median(() => terrain.apply(name, required), restore);
    if (POINTWISE_OR_3X3.includes(name)) within(`\`${name}\``, time, copy, 10);
    else within(`\`${name}\``, time, unit, targetOf({ name, category }));
  }
  const variants = { ridged: { fractal: "ridged" }, wrap: { wrap: true }, warp: { warp: 300 } };
  for (const [title, options] of Object.entries(variants)) {
    within(`\`noise\`, ${title}`, await median(() => terrain.noise(options)), unit);
  }
  restore();
  for (const name of ["slope", "aspect", "hillshade", "curvature", "flow", "occlusion"]) {
    within(`\`${name}()\``, await median(() => terrain[name]()), unit, name === "flow" ? 0.6 : undefined);
  }
  terrain.dispose();
}

export async function dabs(y) {
  heading("One dab, radius 128 cells");
  for (const side of [513, 4097]) {
    const terrain = fractal(side);
    const dab = { x: 4000, y: 4000, radius: 128 * terrain.cellSize, falloff: 0.5 };
    within(`\`hill\`, ${side}²`, await median(() => terrain.hill({ ...dab, height: 0.1 })), ["Y", y], 0.001);
    within(`\`flatten\`, ${side}²`, await median(() => terrain.flatten(dab)), ["Y", y], 0.001);
    terrain.dispose();
  }
}

export async function erosion(y) {
  heading("Erosion");
  const time = async (side, work) => {
    const terrain = fractal(side);
    const original = terrain.heights.slice();
    return median(
      () => work(terrain),
      () => terrain.heights.set(original),
    ).finally(() => terrain.dispose());
  };
  const drops = (terrain) => terrain.droplets({ count: 200_000, lifetime: 30, radius: 3 * terrain.cellSize });
  within("`droplets`, 200,000 × 30 steps, 1024²", await time(1024, drops), ["Y", y], 0.65);
  within("`thermal`, 1025²", await time(1025, (terrain) => terrain.thermal()), ["Y", y]);
  within("`rivers`, 1025²", await time(1025, (terrain) => terrain.rivers()), ["Y", y], 0.8);
  within("`rivers`, 4097²", await time(4097, (terrain) => terrain.rivers()), ["Y", y], 9);
}

export async function landforms(y) {
  heading("Landforms with defaults, on an eroded island of 1025²");
  const terrain = fractal(1025);
  terrain.island();
  terrain.rivers({ amount: 0.6 });
  for (const { name } of operations.filter(({ name, category }) => category === "landform" && name !== "imitate")) {
    let copy;
    const startAfresh = () => {
      copy?.dispose();
      copy = terrain.clone();
    };
    const time = await median(() => copy.apply(name), startAfresh);
    within(`\`${name}\``, time, ["Y", y], name === "amplify" ? undefined : 0.5);
    copy.dispose();
  }
  terrain.dispose();
}

export async function imitation(y) {
  heading("`imitate`, 1025², from an example of 1000²");
  const terrain = fractal(1025);
  const original = terrain.heights.slice();
  const restore = () => terrain.heights.set(original);
  const wide = example(1000, 20_000);
  const start = performance.now();
  terrain.imitate({ example: wide });
  within("The first time", performance.now() - start, ["Y", y], 4);
  within("Again", await median(() => terrain.imitate({ example: wide }), restore), ["Y", y], 1.5);
  const small = example(1000, 1000);
  const twice = await median(() => terrain.imitate({ example: small }), restore);
  within("From one an eighth as wide as the map, which takes two passes", twice, ["Y", y], 4);
  for (const each of [terrain, wide, small]) each.dispose();
}
