// The finished maps that New offers: project files saved without heights, each with a picture from `npm run docs`.

import { leftBehind } from "../../core/address.js";

export interface Example {
  title: string;
  help: string;
  file: URL;
  picture: URL;
}

// A bundler finds a file only by an address that is written out. Vite would put a small one into the script, as a
// `data:` address that a strict Content-Security-Policy refuses, but for `no-inline`.
const listed: Record<string, Example> = {
  "open-world": {
    title: "Open world",
    help: "16 km of mountains, farmland, dry country and sea cliffs, with a lake and three towns joined by roads.",
    file: new URL("./open-world.terrasketch?no-inline", import.meta.url),
    picture: new URL("./open-world.jpg?no-inline", import.meta.url),
  },
  arena: {
    title: "Arena",
    help: "500 m, the same for two teams: three lanes between cliffs, with streams, bridges and a cave on each side.",
    file: new URL("./arena.terrasketch?no-inline", import.meta.url),
    picture: new URL("./arena.jpg?no-inline", import.meta.url),
  },
  "hero-mountain": {
    title: "Hero mountain",
    help: "One peak on 5 km, with beds of rock, crags, scree and drifted snow.",
    file: new URL("./hero-mountain.terrasketch?no-inline", import.meta.url),
    picture: new URL("./hero-mountain.jpg?no-inline", import.meta.url),
  },
};

export const examples: Example[] = Object.entries(listed).map(([name, example]) => ({
  ...example,
  file: leftBehind(`studio/examples/${name}.terrasketch`) ?? example.file,
  picture: leftBehind(`studio/examples/${name}.jpg`) ?? example.picture,
}));

export async function fetchExample({ title, file }: Example, signal: AbortSignal): Promise<ArrayBuffer> {
  const refusal = (reason: string) => new Error(`cannot fetch the example "${title}": ${reason}`);
  const response = await fetch(file, { signal }).catch((error: Error) => {
    throw signal.aborted ? error : refusal("the server does not answer");
  });
  if (!response.ok) throw refusal(`the server answers ${response.status}`);
  return response.arrayBuffer();
}
