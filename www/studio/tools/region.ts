// The tool that turns an outline into a landscape.

import { html, nothing } from "lit";
import { LandPlot } from "lucide";
import { type NewRegion, optionParameters } from "../../library/index.js";
import { heightParameter, landscapeGallery } from "../controls/landscape.js";
import { finishButton, outliner } from "./outlining.js";
import type { Tool } from "./tool.js";

export const region: Tool = outliner({
  title: "Region",
  icon: LandPlot,
  hint: "Pick a landscape, then drag around the ground for it, or click its corners.",
  tab: "Land",
  parameters: optionParameters.NewRegion,
  defaults: () => ({ landscape: "alpine" }),
  panel(context) {
    const { activity, draft, settings } = context;
    const { landscape } = settings.values;
    const choose = (landscape: string) => settings.adjust({ landscape, height: undefined });
    return html`${draft.isEmpty ? nothing : finishButton(context, region)}
      ${landscapeGallery(activity, landscape, choose)}${settings.controlsFor([heightParameter(landscape)])}`;
  },
  // A neighbor starts at a corner of the last.
  clickPoint: ({ draft }, { x, y }) => draft.set([{ x, y }]),
  use: ({ editor, selection, settings }, outline) =>
    selection.select(editor.project.addRegion({ ...settings.values, outline } as unknown as NewRegion)),
});
