// Imports splat maps as paint. The engine reads the files, as a browser would multiply their colors by their alpha.

import { html, type TemplateResult } from "lit";
import { splatChannels } from "../../../library/index.js";
import { chooseFiles } from "../../common/browser.js";
import { button } from "../../common/widgets.js";
import { row, select } from "../../controls/fields.js";
import type { Splat } from "../../state/ground-selection.js";
import { form, type GroundParts } from "./pieces.js";

const CHANNELS = ["Red", "Green", "Blue", "Alpha"];

/** At first the channels are the project's materials from the bottom up, as an export has them. */
export function chooseSplats({ activity, editor, ground }: GroundParts): void {
  const { closing, project } = editor;
  const read = async (files: File[]) => {
    const names = project.materials.map(({ name }) => name);
    const splats: Splat[] = [];
    for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const length = splatChannels(bytes, { name: file.name });
      splats.push({ name: file.name, bytes, materials: Array.from({ length }, () => names.shift() ?? null) });
    }
    closing.throwIfAborted();
    ground.open(splats);
  };
  chooseFiles((files) => activity.perform(() => read(files)));
}

export function splatForm(parts: GroundParts, splats: readonly Splat[]): TemplateResult {
  const { editor, ground } = parts;
  const names = editor.project.materials.map(({ name }) => name);
  /** An undo may have taken a material away since it was chosen. */
  const present = (name: string | null) => (name !== null && names.includes(name) ? name : null);
  const materials = splats.flatMap((splat) => splat.materials.map(present));
  // A material has one channel, so it leaves the one that it had.
  const assign = (chosen: Splat, channel: number, name: string | null) => {
    const freed = (splat: Splat) => splat.materials.map((old) => (old === name ? null : old));
    const assigned = (splat: Splat) => (splat === chosen ? freed(splat).with(channel, name) : freed(splat));
    ground.open(splats.map((splat) => ({ ...splat, materials: assigned(splat) })));
  };
  const channelRow = (splat: Splat, name: string | null, channel: number) => {
    const title = splat.materials.length === 1 ? "Grey" : (CHANNELS[channel] as string);
    const choose = (chosen: string | null) => assign(splat, channel, chosen);
    const label = (option: string | null) => option ?? "(skip)";
    return row({ title }, select(`${title} of ${splat.name}`, [null, ...names], present(name), choose, label));
  };
  const file = (splat: Splat) =>
    html`<fieldset class="splat">
      <legend>${splat.name}</legend>
      <div>${splat.materials.map((name, channel) => channelRow(splat, name, channel))}</div>
    </fieldset>`;
  const pictures = splats.map(({ bytes }) => bytes);
  const confirm = () =>
    editor.edit((project) => {
      project.importPaint(pictures, { materials });
      ground.open(undefined);
    });
  const content = html`<p class="hint">Each channel becomes one material’s paint, stretched over the map.</p>
    ${splats.map(file)}
    <div class="actions">
      ${button("Import as paint", confirm, { isPrimary: true, isDisabled: materials.every((name) => name === null) })}
    </div>`;
  return form(parts, "Splat maps", content);
}
