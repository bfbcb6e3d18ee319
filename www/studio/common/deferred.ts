// A promise that is settled from outside.

export interface Deferred {
  promise: Promise<void>;
  resolve(): void;
  reject(error: unknown): void;
}

export function deferred(): Deferred {
  let settlers = { resolve: () => {}, reject: (_error: unknown) => {} };
  const promise = new Promise<void>((resolve, reject) => {
    settlers = { resolve, reject };
  });
  // A host that never asks whether the studio is ready must not get an unhandled rejection.
  promise.catch(() => {});
  return { promise, ...settlers };
}
