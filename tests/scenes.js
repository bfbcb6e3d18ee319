// A small map that has all that a scene can hold, and a reader of GLB files that shares no code with the writer.

import { strFromU8 } from "fflate";
import { Project } from "terrasketch";
import { draw } from "./helpers.js";

export const HOLE = [1000, 900];

export function village() {
  const project = Project.fromPreset("island", { size: 129, seed: 3 });
  project.update({ extent: 2000 });
  project.crop({ x: 0, y: 0, width: 2000, height: 1500 });
  const points = [
    { x: 600, y: 1250 },
    { x: 900, y: 1330, span: "bridge" },
    { x: 1000, y: 1320 },
    { x: 1400, y: 1250 },
  ];
  project.addLayer({ operation: "path", parameters: { points, width: 20, maxGrade: 0.12 } });
  project.addLayer({ name: "Square", operation: "pad", parameters: { x: 1400, y: 1250, width: 80, rotation: 30 } });
  project.addLayer({ name: "Tarn", operation: "lake", parameters: { x: 800, y: 1100, level: 30 } });
  project.addScatter({ name: "boulders", kind: "rock", spacing: 40, scale: [0.5, 2.5], lean: 1 });
  project.addScatter({ name: 'huts "é" \\', kind: "standIn", spacing: 160, scale: [3, 4], color: "#c04030" });
  project.addMarker({ name: "Spawn", x: 703, y: 1004 });
  draw(project, { brush: "hole", radius: 40, strength: 1 }, HOLE, [HOLE[0] + 20, HOLE[1]]);
  return project;
}

export function readGlb(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true);
  const json = JSON.parse(strFromU8(bytes.subarray(20, 20 + length)));
  const view = (index) => {
    const { byteOffset, byteLength } = json.bufferViews[index];
    return bytes.slice(28 + length + byteOffset, 28 + length + byteOffset + byteLength);
  };
  /** An array for each element. */
  const elements = (index) => {
    const { bufferView, componentType, count } = json.accessors[index];
    const kinds = { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
    const numbers = new kinds[componentType](view(bufferView).buffer);
    const width = numbers.length / count;
    return Array.from({ length: count }, (_, at) => [...numbers.subarray(at * width, (at + 1) * width)]);
  };
  const named = (name) => json.nodes.find((node) => node.name === name);
  return {
    json,
    elements,
    named,
    childrenOf: (name) => named(name)?.children.map((index) => json.nodes[index]) ?? [],
    image: ({ index }) => view(json.images[json.textures[index].source].bufferView),
    /** Each corner of each triangle has its attributes by name. */
    meshOf({ mesh }) {
      const [{ attributes, indices, material }] = json.meshes[mesh].primitives;
      const lists = Object.entries(attributes).map(([name, index]) => [name, elements(index)]);
      const vertices = lists[0][1].map((_, at) => Object.fromEntries(lists.map(([name, list]) => [name, list[at]])));
      const corners = elements(indices).map(([index]) => vertices[index]);
      const triangles = Array.from({ length: corners.length / 3 }, (_, at) => corners.slice(3 * at, 3 * at + 3));
      return { vertices, triangles, material: json.materials[material] };
    },
  };
}

/** Looks down on triangles: gives what any attribute is at a place, or nothing where none lies. */
export function fromAbove(triangles, side = 32) {
  const squares = new Map();
  for (const triangle of triangles) {
    const [xs, zs] = [0, 2].map((axis) => triangle.map(({ POSITION }) => Math.floor(POSITION[axis] / side)));
    for (let x = Math.min(...xs); x <= Math.max(...xs); x++) {
      for (let z = Math.min(...zs); z <= Math.max(...zs); z++) {
        if (!squares.get(`${x} ${z}`)?.push(triangle)) squares.set(`${x} ${z}`, [triangle]);
      }
    }
  }
  return (x, z, name = "POSITION") => {
    for (const triangle of squares.get(`${Math.floor(x / side)} ${Math.floor(z / side)}`) ?? []) {
      const [a, b, c] = triangle.map(({ POSITION }) => [POSITION[0] - x, POSITION[2] - z]);
      const turn = (from, to) => from[1] * to[0] - from[0] * to[1];
      const weights = [turn(b, c), turn(c, a), turn(a, b)];
      const area = weights[0] + weights[1] + weights[2];
      if (area <= 0 || Math.min(...weights) < -1e-6 * area) continue;
      const mean = (_, part) => triangle.reduce((sum, corner, at) => sum + weights[at] * corner[name][part], 0) / area;
      return triangle[0][name].map(mean);
    }
  };
}
