// A service of elevation tiles on localhost, whose land is a formula.

import { once } from "node:events";
import { createServer } from "node:http";
import { encode } from "fast-png";

const PACKINGS = { terrarium: (metres) => (metres + 32768) * 256, terrainRgb: (metres) => (metres + 10000) * 10 };

/** Hills some kilometres wide, which run on across the date line. */
export function worldHeight(longitude, latitude) {
  const [east, north] = [longitude, latitude].map((degrees) => (degrees * Math.PI) / 180);
  return 900 + 500 * Math.sin(3000 * east) * Math.cos(2300 * north) + 200 * Math.sin(700 * (east + north));
}

export function tileFile([z, x, y], { heightAt = worldHeight, encoding = "terrarium", side = 256 } = {}) {
  const data = new Uint8Array(3 * side * side);
  for (let row = 0; row < side; row++) {
    const latitude = (Math.atan(Math.sinh(Math.PI * (1 - (2 * (y + (row + 0.5) / side)) / 2 ** z))) * 180) / Math.PI;
    for (let column = 0; column < side; column++) {
      const longitude = (360 * (x + (column + 0.5) / side)) / 2 ** z - 180;
      const steps = Math.round(PACKINGS[encoding](heightAt(longitude, latitude)));
      data.set([steps >> 16, (steps >> 8) & 255, steps & 255], 3 * (row * side + column));
    }
  }
  return encode({ width: side, height: side, channels: 3, data }, { zlib: { level: 1 } });
}

/** `answer(response, tile, count)` may send something else, and then gives true. */
export async function serveTiles({ answer, ...land } = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const tile = request.url.match(/\d+/g).slice(0, 3).map(Number);
    requests.push(tile);
    response.setHeader("Access-Control-Allow-Origin", "*");
    if (!answer?.(response, tile, requests.length)) response.end(tileFile(tile, land));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/{z}/{x}/{y}.png?key=secret`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { requests, source: { url, encoding: land.encoding, tileSize: land.side }, close };
}
