// Times work, and prints each row beside its peer.

/** The median time in milliseconds, after a warm-up. `prepare` runs before each call, untimed. */
export async function median(work, prepare = () => {}) {
  const once = async () => {
    prepare();
    const start = performance.now();
    const result = work();
    if (result instanceof Promise) await result;
    return performance.now() - start;
  };
  globalThis.gc?.();
  // V8 compiles hot wasm again in the background, which takes a few calls.
  for (let spent = 0, calls = 0; spent < 250 && calls < 2000; calls++) spent += await once();
  const times = [];
  for (let spent = 0; times.length < 3 || (spent < 600 && times.length < 41); spent += times.at(-1))
    times.push(await once());
  return times.sort((a, b) => a - b)[times.length >> 1];
}

const round = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 5 });
const missed = [];

export function heading(title) {
  console.log(`\n| ${title} | Terrasketch | Peer or unit | Result | Target | |\n|---|---|---|---|---|---|`);
}

function print(work, cells, isMet) {
  if (isMet === false) missed.push(work);
  console.log(`| ${[work, ...cells, { true: "met", false: "**missed**" }[isMet] ?? ""].join(" | ")} |`);
}

/** A row whose target is to be `target` times as fast as a peer. */
export function against(work, time, [peer, peerTime], target) {
  print(
    work,
    [`${round(time)} ms`, `${peer} ${round(peerTime)} ms`, `${round(peerTime / time)}×`, `${target}×`],
    peerTime / time >= target,
  );
}

/** A row whose target, if it has one, is to take at most `target` units. */
export function within(work, time, [unit, unitTime], target) {
  const cells = [`${round(time)} ms`, `${unit} ${round(unitTime)} ms`, `${round(time / unitTime)} ${unit}`];
  print(work, [...cells, target === undefined ? "" : `${target} ${unit}`], target && time / unitTime <= target);
}

export function atMost(work, value, limit, unit) {
  print(work, [`${round(value)} ${unit}`, "", "", `${round(limit)} ${unit}`], value <= limit);
}

export function summarize() {
  console.log(missed.length > 0 ? `\nMissed: ${missed.join("; ")}.` : "\nEvery target was met.");
}
