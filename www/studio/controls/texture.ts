// A tiling picture, which is chosen or dropped, and shown small.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { Upload, X } from "lucide";
import type { ParameterInfo, Surface } from "../../library/index.js";
import { chooseFile } from "../common/browser.js";
import { button, iconButton } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import type { Change, ControlParts } from "./parts.js";

const RGBA = 4;

function thumbnail(surface: Surface, asset: string): HTMLCanvasElement {
  const pixels = new Uint8ClampedArray(surface.texture(asset));
  const side = Math.sqrt(pixels.length / RGBA);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.role = "img";
  canvas.ariaLabel = "Its texture";
  canvas.getContext("2d")?.putImageData(new ImageData(pixels, side), 0, 0);
  return canvas;
}

/** The engine reads the file's bytes, so that it has the same pixels in every browser. */
export function textureControl(
  { activity, editor }: ControlParts,
  { title, help }: ParameterInfo,
  value: { asset: string } | undefined,
  change: Change<Uint8Array | null>,
): TemplateResult {
  const { closing, project } = editor;
  const { surface } = project;
  const use = (file: File) =>
    activity.attempt(async () => {
      const bytes = new Uint8Array(await file.arrayBuffer());
      if (!closing.aborted) change(bytes, false);
    });
  const drop = (event: DragEvent) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    // Anywhere else, a picture is taken for a heightmap.
    event.preventDefault();
    event.stopPropagation();
    use(file);
  };
  const picture = value && surface && guard([value.asset], () => thumbnail(surface, value.asset));
  const hint = "a PNG, JPEG, BMP or WebP that tiles. Or drop one here";
  return html`<div class="row texture" title=${plainText(help)} @drop=${drop}>
    <span>${title}</span>
    <span class="pair">
      ${value ? iconButton("Remove the texture", X, () => change(null, false)) : nothing}
      ${button(value ? "Replace…" : "Choose or drop…", () => chooseFile(use), { icon: value ? undefined : Upload, hint })}
      ${picture ?? nothing}
    </span>
  </div>`;
}
