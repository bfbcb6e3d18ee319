// The selected region's landscape, height and seed.

import { html, nothing, type TemplateResult } from "lit";
import { Dices } from "lucide";
import { optionParameters, type RegionChanges, type RegionInfo, randomSeed } from "../../library/index.js";
import { button } from "../common/widgets.js";
import { type ControlParts, controls } from "../controls/control.js";
import { heightParameter, landscapeGallery } from "../controls/landscape.js";

export function regionControls(parts: ControlParts, region: RegionInfo): TemplateResult {
  const { activity, editor } = parts;
  const { id, landscape, missingMaterials } = region;
  const change = (changes: RegionChanges, isContinued = false) =>
    editor.editByDrag(isContinued, (options) => editor.project.updateRegion(id, changes, options));
  const reseed = () => change({ seed: randomSeed() });
  const base = optionParameters.RegionChanges.filter(({ name }) => name === "base");
  const lack = html`<p class="error">
    The map lacks its materials: ${missingMaterials.join(", ")}. Make room on the Ground tab, and pick its landscape again.
  </p>`;
  return html`${landscapeGallery(activity, landscape, (landscape) => change({ landscape }))}
    ${missingMaterials.length > 0 ? lack : nothing}
    ${controls(parts, [heightParameter(landscape), ...base], { ...region }, change)}
    <div class="buttons">${button("Reseed this region", reseed, { icon: Dices, hint: "other land of the same kind" })}</div>`;
}
