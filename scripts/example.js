// What an operation cannot run without, for the scripts and tests that go through all of them.

import { Terrain } from "terrasketch";

/** Generated land to imitate or to inlay, `extent` metres across. */
export function example(side = 48, extent = 1000) {
  const terrain = new Terrain({ width: side, height: side, cellSize: extent / (side - 1) });
  terrain.noise({ seed: 8, fractal: "ridged", wavelength: extent / 5, amplitude: extent / 25 });
  return terrain;
}

/** The parameters that have no default. `size` is as for `example`. */
export function requiredBy(operation, ...size) {
  const name = { imitate: "example", inlay: "image" }[operation];
  return name ? { [name]: example(...size) } : {};
}
