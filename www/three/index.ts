// The entry of `terrasketch/three`.

export * from "./terrain-object.js";
