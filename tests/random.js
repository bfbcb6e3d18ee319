/** A seeded source of choices, so that a failure can be run again. */
export function chooser(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const share = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
  const below = (end) => Math.floor(share() * end);
  return { share, below, among: (items) => items[below(items.length)] };
}

/** Seeded tests have twice the cases with LONG=1. */
export const rounds = (cases) => (process.env.LONG ? 2 * cases : cases);
