// The tools that sculpt with strokes.

import { html, nothing, type TemplateResult } from "lit";
import {
  ArrowDownToLine,
  AudioWaveform,
  CloudRain,
  type IconNode,
  Mountain,
  MountainSnow,
  Rows3,
  Stamp,
  Waves,
} from "lucide";
import { type BrushSettings, brushParameters, type Layer, operations, type Project } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { button } from "../common/widgets.js";
import { sized, type Tool, type ToolContext } from "./tool.js";

/** A sketch rises unevenly, so that its coast is not the brush's outline. Detail lands exactly as drawn. */
const ROUGHNESS = 0.7;

interface Brush {
  title: string;
  icon: IconNode;
  hint: string;
  /** The first radius, as a share of the extent. */
  size: number;
  settings: BrushSettings;
  /** The parameters that it shows, after those that all share. */
  shows: (keyof BrushSettings)[];
  more?(context: ToolContext): unknown;
}

const isErosion = (layer: Layer) =>
  operations.some(({ name, category }) => name === layer.operation && category === "erode");

function targetChoice({ editor, settings }: ToolContext): TemplateResult {
  const chosen = settings.values.target;
  const option = (title: string, target: string) => {
    const choose = () => settings.adjust({ target, roughness: target === "shape" ? ROUGHNESS : 0 });
    return button(title, choose, { isPressed: chosen === target });
  };
  const shaping = allLayers(editor.project).some(isErosion)
    ? "Erosion carves each stroke into real land."
    : "The first stroke adds erosion to the whole map.";
  const meaning = chosen === "shape" ? shaping : "Lands on top, exactly as drawn.";
  return html`<div class="segments" role="group" aria-label="Where strokes go">
      ${option("Shape", "shape")}${option("Detail", "detail")}
    </div>
    <p class="hint">${meaning}</p>`;
}

/** Ctrl and Shift, for a screen with no keys. */
function toggles({ modifiers, settings }: ToolContext): TemplateResult {
  const { invert, brush } = settings.values;
  const { isSmoothing } = modifiers;
  const inverter = button("Dig", () => settings.adjust({ invert: !invert }), {
    isPressed: invert === true,
    hint: "or hold Ctrl",
  });
  const smoother = button("Smooth instead", () => modifiers.setSmoothing(!isSmoothing), {
    isPressed: isSmoothing,
    hint: "or hold Shift",
  });
  return html`<div class="toggles">
    ${invert === undefined ? nothing : inverter}
    ${brush === "smooth" ? nothing : smoother}
  </div>`;
}

function brush({ size, settings, shows, more, ...tool }: Brush): Tool {
  return {
    ...tool,
    parameters: brushParameters,
    isClose: ({ target = settings.target }) => target !== "shape",
    defaults(project, scope) {
      // Eroding a map that has no erosion yet would change all of it.
      const isSettled = project.layers.length > 0 && !allLayers(project).some(isErosion);
      const target = settings.target && isSettled ? "detail" : settings.target;
      return {
        radius: sized(scope, size),
        strength: 0.5,
        falloff: 0.5,
        outline: "round",
        ...settings,
        target,
        ...(isSettled && { roughness: 0 }),
      };
    },
    panel: (context) =>
      html`${settings.target ? targetChoice(context) : nothing}
      ${context.settings.controls(["radius", "strength", ...shows])}${toggles(context)}${more?.(context)}`,
    press(context, _touch, keys) {
      const { project } = context.editor;
      const chosen = context.settings.values as BrushSettings;
      const invert = Boolean(chosen.invert) !== keys.isInverted;
      const stroke = project.beginStroke({
        ...chosen,
        invert,
        addErosion: true,
        ...(keys.isSmoothing && { brush: "smooth", target: "detail" }),
      });
      return {
        move(touch) {
          stroke.moveTo({ ...touch, ...(settings.brush === "stamp" && project.snap(touch)), time: performance.now() });
        },
        end: () => stroke.end(),
        cancel: () => stroke.cancel(),
      };
    },
  };
}

/** Pressing it again adds a pass, so that the stack does not fill with smoothing. */
function smoothAll(project: Project): number {
  const top = project.layers.at(-1);
  if (top?.operation !== "smooth" || !top.visible || top.mask || top.maskStrokeCount)
    return project.addLayer({ operation: "smooth" });
  project.updateLayer(top.id, { parameters: { passes: Number(top.parameters?.passes) + 1 } });
  return top.id;
}

export const hill = brush({
  title: "Hill",
  icon: Mountain,
  hint: "Drag or hold to raise the land.",
  size: 0.08,
  settings: { brush: "hill", target: "shape", roughness: ROUGHNESS, invert: false },
  shows: ["falloff", "roughness", "outline"],
});

export const brushes = [
  hill,
  brush({
    title: "Flatten",
    icon: ArrowDownToLine,
    hint: "Drag to level the ground to the height where you began.",
    size: 0.04,
    settings: { brush: "flatten", strength: 1, mode: "both", target: "detail" },
    shows: ["falloff", "outline", "mode", "elevation"],
    more: ({ modifiers }) =>
      button("Pick a height", () => modifiers.setPickingHeight(true), {
        isPressed: modifiers.isPickingHeight,
        hint: "then click the ground",
      }),
  }),
  brush({
    title: "Ridge",
    icon: MountainSnow,
    hint: "Draw a line, and it becomes a mountain range.",
    size: 0.12,
    settings: { brush: "ridge", target: "shape", roughness: ROUGHNESS, invert: false },
    shows: ["falloff", "roughness"],
  }),
  brush({
    title: "Smooth",
    icon: Waves,
    hint: "Drag to soften the ground.",
    size: 0.04,
    settings: { brush: "smooth", target: "detail" },
    shows: ["falloff", "outline"],
    more: ({ editor, selection }) =>
      button("Smooth the whole map", () => editor.edit((project) => selection.select(smoothAll(project)))),
  }),
  brush({
    title: "Erode",
    icon: CloudRain,
    hint: "Drag over a slope to cut gullies into it.",
    size: 0.06,
    settings: { brush: "erode" },
    shows: ["falloff", "outline"],
  }),
  brush({
    title: "Roughen",
    icon: AudioWaveform,
    hint: "Drag to add bumps and hollows.",
    size: 0.04,
    settings: { brush: "roughen", target: "detail" },
    shows: ["falloff", "outline"],
  }),
  brush({
    title: "Terrace",
    icon: Rows3,
    hint: "Drag over a slope to cut it into steps.",
    size: 0.05,
    settings: { brush: "terrace", target: "detail" },
    shows: ["falloff", "outline", "step"],
  }),
  brush({
    title: "Stamp",
    icon: Stamp,
    hint: "Click to press a landform into the ground. Drop a heightmap on the page to stamp that.",
    size: 0.1,
    settings: { brush: "stamp", form: "mesa", target: "shape", invert: false },
    shows: ["form"],
  }),
];
