// Importing this defines <terrain-studio>. Where there is no DOM it does nothing.

import { TerrainStudio } from "./studio.js";

if (globalThis.document && !customElements.get("terrain-studio"))
  customElements.define("terrain-studio", TerrainStudio);

export { TerrainStudio };

declare global {
  interface HTMLElementTagNameMap {
    "terrain-studio": TerrainStudio;
  }
}
