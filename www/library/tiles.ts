// Fetches a real place from a service of elevation tiles.

import { encode } from "../core/encode.js";
import { engine } from "../core/engine.js";
import type { Area, Tiling } from "../core/generated/declared.js";
import type { WebTile } from "../core/generated/terrasketch.js";
import type { Heightmap } from "../core/heightmap.js";
import type { TaskOptions } from "../core/types.js";
import { callAlone } from "../worker/client.js";

/** As many as a browser sends to one host. */
const AT_ONCE = 6;
const TRIES = 3;
const PAUSE_MILLISECONDS = 300;
const USUAL_TIMEOUT_MILLISECONDS = 20_000;
/** Four times a tile of 512 pixels that is not packed at all. */
const MOST_BYTES = 4 * 2 ** 20;
/** The share of the progress that goes to fetching. */
const FETCHING = 0.9;
const MISSING = [204, 404];
const BUSY = [408, 429, 500, 502, 503, 504];

export interface TileSource extends Tiling {
  /** With `{z}`, `{x}` and `{y}` in it, or `{-y}` for rows that count north. */
  url: string;
  /** What its makers ask to have said. Its first line is shown beside the map, and exports carry all of it. */
  credit?: string;
}

export interface FetchOptions extends TaskOptions {
  /** Default: `terrainTiles`. */
  source?: TileSource;
  /** The milliseconds that one request may take. Default: 20,000. */
  timeout?: number;
}

/** The open Terrain Tiles on AWS. The statements after the first line are those that its surveys ask for. */
export const terrainTiles: Readonly<TileSource> = Object.freeze({
  url: "https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png",
  encoding: "terrarium",
  maxZoom: 15,
  credit: `Heights: Terrain Tiles on AWS, by Mapzen, from USGS, NOAA and national surveys
3DEP, GMTED2010 and SRTM data courtesy of the U.S. Geological Survey
ETOPO1: U.S. National Oceanic and Atmospheric Administration
ArcticDEM: DEM(s) were created from DigitalGlobe, Inc., imagery and funded under National Science Foundation awards 1043681, 1559691, and 1542736
Australia: © Commonwealth of Australia (Geoscience Australia) 2017
Austria: © offene Daten Österreichs – Digitales Geländemodell (DGM) Österreich
Canada: contains information licensed under the Open Government Licence – Canada
Europe: produced using Copernicus data and information funded by the European Union - EU-DEM layers
Mexico: source: INEGI, Continental relief, 2016
New Zealand: Copyright 2011 Crown copyright (c) Land Information New Zealand and the New Zealand Government (All rights reserved)
Norway: © Kartverket
United Kingdom: © Environment Agency copyright and/or database right 2015. All rights reserved`,
});

/** One that another try would not mend. */
class Refusal extends Error {}

/** A real place at true scale, with north up on its UTM grid. `Terrain.from` makes a terrain of it. */
export async function fetchHeightmap(area: Area, options: FetchOptions = {}): Promise<Heightmap> {
  const { source = terrainTiles, timeout = USUAL_TIMEOUT_MILLISECONDS, signal, onProgress } = options;
  const { url, credit, ...tiling } = source;
  if (![/\{z\}/, /\{x\}/, /\{-?y\}/].every((part) => part.test(url))) {
    throw new Error("the tiles' url must have {z}, {x} and {y} in it");
  }
  const request = [encode(area), encode(tiling)] as const;
  const tiles = engine().tiles_of_area(...request);
  const files: (Uint8Array | null)[] = [];
  const failed = new AbortController();
  const stop = AbortSignal.any(signal ? [signal, failed.signal] : [failed.signal]);
  const waiting = tiles.entries();
  let count = 0;
  const work = async () => {
    for (const [index, tile] of waiting) {
      files[index] = await fetchTile(url, tile, stop, timeout);
      stop.throwIfAborted();
      onProgress?.((FETCHING * ++count) / tiles.length);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(() => failed.abort());
  const map = await callAlone("join_area", [...request, files, credit ? String(credit) : undefined], { signal });
  onProgress?.(1);
  return map;
}

/** Null, if the service has no such tile. No message has the address, which may hold a key. */
async function fetchTile(url: string, { z, x, y }: WebTile, stop: AbortSignal, timeout: number) {
  const numbers: Record<string, number> = { z, x, y, "-y": 2 ** z - 1 - y };
  const address = url.replace(/\{(z|x|-?y)\}/g, (_, name) => String(numbers[name]));
  for (let tries = 1; ; tries++) {
    stop.throwIfAborted();
    const late = AbortSignal.timeout(timeout);
    let cause = "the service cannot be reached, or does not let this page read it";
    try {
      const response = await fetch(address, { signal: AbortSignal.any([stop, late]) });
      if (response.ok && !MISSING.includes(response.status)) return await bytesOf(response);
      await response.body?.cancel();
      if (MISSING.includes(response.status)) return null;
      cause = `the service ${BUSY.includes(response.status) ? "is busy or broken" : "refused it"} (HTTP ${response.status})`;
      if (!BUSY.includes(response.status)) throw new Refusal(cause);
    } catch (error) {
      stop.throwIfAborted();
      if (error instanceof Refusal) throw new Error(`cannot fetch tile ${z}/${x}/${y}: ${error.message}`);
      if (late.aborted) cause = `the service did not send it within ${timeout / 1000} s`;
    }
    if (tries === TRIES) throw new Error(`cannot fetch tile ${z}/${x}/${y}: ${cause}`);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS * tries));
  }
}

async function bytesOf({ body }: Response): Promise<Uint8Array> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      length += chunk.length;
      if (length > MOST_BYTES) stream.terminate();
      else stream.enqueue(chunk);
    },
  });
  const bytes = await new Response(body?.pipeThrough(limit)).arrayBuffer();
  if (length > MOST_BYTES) throw new Refusal("it is larger than 4 MiB, and so is no tile");
  return new Uint8Array(bytes);
}
