// Times work, and prints each row beside its peer.

/** V8 compiles hot wasm again in the background, which takes a few calls. */
const WARM_UP = { milliseconds: 250, mostCalls: 2000 };
const TIMING = { milliseconds: 600, fewestCalls: 3, mostCalls: 41 };

/** The value that `share` of `values` are at or below. */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];
}

/** The median time in milliseconds, after a warm-up. `prepare` runs before each call, untimed. */
export async function median(work, prepare = () => {}) {
  const once = async () => {
    prepare();
    const start = performance.now();
    const result = work();
    if (result instanceof Promise) await result;
    return performance.now() - start;
  };
  const repeat = async ({ milliseconds, fewestCalls = 1, mostCalls }) => {
    const times = [];
    let spent = 0;
    while (times.length < fewestCalls || (spent < milliseconds && times.length < mostCalls)) {
      times.push(await once());
      spent += times.at(-1);
    }
    return times;
  };
  globalThis.gc?.();
  await repeat(WARM_UP);
  return percentile(await repeat(TIMING), 0.5);
}

const round = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 5 });
const missed = [];
/** The rows that have a peer on npm, without our own targets. */
const comparisons = [];

export function printRow(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeading(titles) {
  console.log();
  printRow(titles);
  printRow(titles.map(() => "---"));
}

export function heading(title) {
  printHeading([title, "Terrasketch", "Peer or unit", "Result", "Target", ""]);
}

function print(work, cells, isMet) {
  if (isMet === false) missed.push(work);
  printRow([work, ...cells, { true: "met", false: "**missed**" }[isMet] ?? ""]);
}

/** A row whose target is to be `target` times as fast as some other way. */
export function faster(work, time, [other, otherTime], target) {
  const ratio = otherTime / time;
  print(
    work,
    [`${round(time)} ms`, `${other} ${round(otherTime)} ms`, `${round(ratio)}×`, `${target}×`],
    ratio >= target,
  );
}

/** A row whose target is to be `target` times as fast as a peer. */
export function against(work, time, [peer, peerTime], target) {
  faster(work, time, [peer, peerTime], target);
  comparisons.push([work, `${round(time)} ms`, peer, `${round(peerTime)} ms`, `${round(peerTime / time)}× as fast`]);
}

/** A row whose target is to make at most `percent` as much as a peer does. */
export function sizeAgainst(work, size, [peer, peerSize], unit, percent) {
  const share = (100 * size) / peerSize;
  const [ours, theirs] = [size, peerSize].map((value) => `${round(value)} ${unit}`);
  print(work, [ours, `${peer} ${theirs}`, `${round(share)}%`, `${percent}%`], share <= percent);
  comparisons.push([work, ours, peer, theirs, `${round(share)}% as large`]);
}

/** A row whose target, if it has one, is to take at most `target` units. */
export function within(work, time, [unit, unitTime], target) {
  const cells = [`${round(time)} ms`, `${unit} ${round(unitTime)} ms`, `${round(time / unitTime)} ${unit}`];
  if (target === undefined) print(work, [...cells, ""]);
  else print(work, [...cells, `${target} ${unit}`], time / unitTime <= target);
}

export function atMost(work, value, limit, unit) {
  print(work, [`${round(value)} ${unit}`, "", "", `${round(limit)} ${unit}`], value <= limit);
}

export function summarize(machine) {
  console.log(missed.length > 0 ? `\nMissed: ${missed.join("; ")}.` : "\nEvery target was met.");
  if (comparisons.length === 0) return;
  console.log(`\n<!-- For docs/speed.md -->\n\nFrom one run on ${machine}.`);
  printHeading(["Work", "Terrasketch", "Peer", "The peer's", "Result"]);
  for (const cells of comparisons) printRow(cells);
}
