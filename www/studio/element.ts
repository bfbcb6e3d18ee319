// Importing this defines <terrain-studio>. Where there is no DOM it does nothing.

import type { StudioEvents } from "./events.js";
import { TerrainStudio } from "./studio.js";

if (globalThis.document && !customElements.get("terrain-studio"))
  customElements.define("terrain-studio", TerrainStudio);

export type { ToolDefinition, ToolDrag, ToolPoint, ToolPress } from "./tools/hosted.js";
export { type StudioEvents, TerrainStudio };

declare global {
  interface HTMLElementTagNameMap {
    "terrain-studio": TerrainStudio;
  }
}
