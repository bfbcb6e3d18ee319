// Follows frames through the GPU: to time them, and to send no more while it is behind.

const POLL_MILLISECONDS = 4;
/** A second frame may be sent while the first is this young. */
const OVERLAP_MILLISECONDS = 25;

export class Pacer {
  readonly #gl: WebGL2RenderingContext;
  readonly #sent = new Set<{ at: number }>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  get isIdle(): boolean {
    return this.#sent.size === 0;
  }

  get isBehind(): boolean {
    const [oldest] = this.#sent;
    return oldest !== undefined && (this.#sent.size > 1 || performance.now() - oldest.at > OVERLAP_MILLISECONDS);
  }

  /** Resolves when all that has been sent is drawn, with the least time that it can have taken. */
  async follow(): Promise<number> {
    const gl = this.#gl;
    const frame = { at: performance.now() };
    const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    this.#sent.add(frame);
    let milliseconds = 0;
    // Timers run late on a busy or hidden page, so only time in which the frame was seen unfinished counts.
    while (sync && gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.UNSIGNALED) {
      milliseconds = performance.now() - frame.at;
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
    gl.deleteSync(sync);
    this.#sent.delete(frame);
    return milliseconds;
  }
}
