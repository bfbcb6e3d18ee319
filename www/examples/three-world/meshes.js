// Makes three.js meshes of one chunk: its ground, with a skirt, and its water.

import * as THREE from "three";

/** In cells. A skirt hangs this far beneath the border, and hides the cracks beside a chunk of another level. */
const SKIRT = 6;

const WATER = [47, 100, 120];
const water = new THREE.MeshPhongMaterial({ color: `rgb(${WATER})`, specular: 0x556066, shininess: 90 });

/** Two triangles for each cell of a square grid whose north-west sample `isKept`. */
function trianglesOf(side, isKept = () => true) {
  const indexes = [];
  for (let row = 0; row < side - 1; row++) {
    for (let at = row * side; at < (row + 1) * side - 1; at++) {
      if (isKept(at)) indexes.push(at, at + side, at + 1, at + 1, at + side, at + side + 1);
    }
  }
  return indexes;
}

/** The library's axes are three.js's own: x east, y up and z south, from the chunk's north-west corner. */
function groundOf({ width, cellSize, colors }, heights) {
  const side = width + 2;
  const [positions, normals, uvs] = [3, 3, 2].map((parts) => new Float32Array(parts * side * side));
  const inside = (index) => Math.min(Math.max(index, 0), width - 1);
  const heightAt = (column, row) => heights[row * width + column];
  for (let at = 0; at < side * side; at++) {
    const outer = [(at % side) - 1, Math.floor(at / side) - 1];
    const [column, row] = outer.map(inside);
    const drop = column === outer[0] && row === outer[1] ? 0 : SKIRT * cellSize;
    const [west, east, north, south] = [column - 1, column + 1, row - 1, row + 1].map(inside);
    const eastward = (heightAt(east, row) - heightAt(west, row)) / (east - west);
    const southward = (heightAt(column, south) - heightAt(column, north)) / (south - north);
    positions.set([column * cellSize, heightAt(column, row) - drop, row * cellSize], 3 * at);
    normals.set([-eastward, cellSize, -southward], 3 * at);
    uvs.set([(column + 0.5) / width, (row + 0.5) / width], 2 * at);
  }
  const geometry = new THREE.BufferGeometry()
    .setIndex(trianglesOf(side))
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.BufferAttribute(normals, 3))
    .setAttribute("uv", new THREE.BufferAttribute(uvs, 2));
  geometry.normalizeNormals();
  const map = new THREE.DataTexture(colors, width, width);
  map.colorSpace = THREE.SRGBColorSpace;
  map.magFilter = map.minFilter = THREE.LinearFilter;
  map.needsUpdate = true;
  return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ map }));
}

/** `levels` is NaN where the ground is dry. The water goes on for one sample, into its banks, which cut its outline. */
function waterOf({ width, cellSize }, levels) {
  const cornersOf = (at) => [at, at + 1, at + width, at + width + 1];
  const isWet = (at) => !Number.isNaN(levels[at]);
  const indexes = trianglesOf(width, (at) => isWet(at) || isWet(at + 1) || isWet(at + width) || isWet(at + width + 1));
  const positions = new Float32Array(3 * levels.length);
  const surface = levels.slice();
  for (let cell = 0; cell < indexes.length; cell += 6) {
    const corners = cornersOf(indexes[cell]);
    const lowest = Math.min(...corners.filter(isWet).map((at) => levels[at]));
    for (const at of corners) {
      if (!isWet(at) && !(surface[at] < lowest)) surface[at] = lowest;
      positions.set([(at % width) * cellSize, surface[at], Math.floor(at / width) * cellSize], 3 * at);
    }
  }
  const up = Float32Array.from(positions, (_, part) => (part % 3 === 1 ? 1 : 0));
  const geometry = new THREE.BufferGeometry()
    .setIndex(indexes)
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.BufferAttribute(up, 3));
  return new THREE.Mesh(geometry, water);
}

export function meshesOf(chunk) {
  const levels = chunk.channel("waterLevel");
  // From afar the banks would hide parts of a narrow river, so its bed is painted too.
  levels.forEach((level, at) => {
    if (!Number.isNaN(level)) chunk.colors.set(WATER, 4 * at);
  });
  return new THREE.Group().add(groundOf(chunk, chunk.heights), waterOf(chunk, levels));
}

export function disposeMeshes({ children: [ground, water] }) {
  for (const part of [ground.geometry, ground.material, ground.material.map, water.geometry]) part.dispose();
}
