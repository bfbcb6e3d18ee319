// What each level of quality draws, and which level and resolution a device can keep up with.

export const qualities = {
  fast: {
    pixelRatio: 1,
    quadPixels: 3,
    cellPixels: 3,
    lightSize: 513,
    leastObjectPixels: 7,
    mostClumps: 60,
    mostQuads: 4e5,
    filtering: 1,
  },
  good: {
    pixelRatio: 1.5,
    quadPixels: 2.5,
    cellPixels: 2.5,
    lightSize: 1025,
    leastObjectPixels: 1.5,
    mostClumps: 160,
    mostQuads: 2e6,
    filtering: 4,
  },
  best: {
    pixelRatio: 2,
    quadPixels: 1.5,
    cellPixels: 2,
    lightSize: 2049,
    leastObjectPixels: 0.8,
    mostClumps: 400,
    mostQuads: 4e6,
    filtering: 8,
  },
};

export type Quality = keyof typeof qualities;

export const qualityBelow = (quality: Quality): Quality => (quality === "best" ? "good" : "fast");

/** Shares of the full resolution, for frames on the move. */
const SCALES = [1, 0.7, 0.5, 0.35];
const SLOW_MILLISECONDS = 40;
const QUICK_MILLISECONDS = 10;
/** A frame at rest may take this long. */
const SLOW_STILL_MILLISECONDS = 400;
/** One slow frame may only have compiled a shader or shared the device. */
const FRAMES_TO_JUDGE = 3;
/** Going back up is judged more slowly, so that the resolution does not flicker. */
const FRAMES_TO_RECOVER = 4 * FRAMES_TO_JUDGE;
/** Below this share of the resolution, doing without effects looks better than blurring further. */
const LEAST_SCALE_WITH_EFFECTS = 0.5;

export class Governor {
  quality: Quality;
  /**
   * Anisotropic filtering makes a frame 25 times as slow on llvmpipe, which WebKit calls "Apple GPU".
   * So a device does without it until it has drawn a detailed frame quickly.
   */
  isAnisotropic: boolean;
  readonly #isSoftware: boolean;
  #step: number;
  /** Slow frames in a row, or minus the quick ones. */
  #run = { moving: 0, still: 0 };

  constructor(rendererName: string) {
    this.#isSoftware = /swiftshader|llvmpipe|software|basic render/i.test(rendererName);
    this.quality = this.#isSoftware ? "fast" : "best";
    this.#step = this.#isSoftware ? 2 : 0;
    // It costs SwiftShader little.
    this.isAnisotropic = /swiftshader/i.test(rendererName);
  }

  get movingScale(): number {
    return SCALES[this.#step] ?? 1;
  }

  stepDown(): void {
    this.quality = qualityBelow(this.quality);
  }

  /** Takes the time of a frame at full resolution, and at a quality above fast. */
  recordDetailed(milliseconds: number): void {
    if (!this.#isSoftware && milliseconds < SLOW_MILLISECONDS) this.isAnisotropic = true;
  }

  record(milliseconds: number, isMoving: boolean): void {
    const run = this.#run;
    if (!isMoving) run.still = milliseconds > SLOW_STILL_MILLISECONDS ? run.still + 1 : 0;
    else if (milliseconds > SLOW_MILLISECONDS) run.moving = Math.max(0, run.moving) + 1;
    else run.moving = milliseconds < QUICK_MILLISECONDS ? Math.min(0, run.moving) - 1 : 0;

    const isSlow = run.moving >= FRAMES_TO_JUDGE;
    if (
      this.quality !== "fast" &&
      (run.still >= FRAMES_TO_JUDGE || (isSlow && this.movingScale <= LEAST_SCALE_WITH_EFFECTS))
    ) {
      this.stepDown();
    } else if (isSlow) {
      this.#step = Math.min(SCALES.length - 1, this.#step + 1);
    } else if (run.moving <= -FRAMES_TO_RECOVER) {
      this.#step = Math.max(0, this.#step - 1);
    } else {
      return;
    }
    this.#run = { moving: 0, still: 0 };
  }
}
