// The code of the host's operations, and which of them are running.

/** By name. */
export const runs = new Map<string, (terrain: never, parameters: never) => unknown>();

/** One may apply another, which then comes after it. */
export const running: string[] = [];

/** A build on this thread holds its project meanwhile. And its result is cached by its ground and its parameters alone. */
export function checkNoneIsRunning(what: string): void {
  if (running.length > 0) throw new Error(`${what} while an operation runs`);
}
