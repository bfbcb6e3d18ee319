// The brushes that change what the ground is made of, and leave its heights alone.

import { html, nothing, type TemplateResult } from "lit";
import { CircleDashed, Eraser, type IconNode, Paintbrush, Trees } from "lucide";
import { type BrushSettings, brushParameters, type Project } from "../../library/index.js";
import { button } from "../common/widgets.js";
import { row, select } from "../controls/fields.js";
import { sized, type Tool, type ToolContext } from "./tool.js";

interface Painter {
  title: string;
  icon: IconNode;
  hint: string;
  /** The first radius, as a share of the extent. */
  size: number;
  shows: (keyof BrushSettings)[];
  /** What the brush does with Ctrl held. */
  opposite: string;
  /** The brush, with what it lays. */
  laid(context: ToolContext): BrushSettings;
  choice?(context: ToolContext): unknown;
  clearer(context: ToolContext): unknown;
}

export function painter({ size, shows, opposite, laid, choice, clearer, ...tool }: Painter): Tool {
  return {
    ...tool,
    parameters: brushParameters,
    isClose: () => true,
    defaults: (_, scope) => ({
      radius: sized(scope, size),
      strength: 1,
      // With no soft edge to adjust, what it does ends on the ring.
      falloff: shows.includes("falloff") ? 0.5 : 0,
      outline: "round",
      invert: false,
    }),
    panel(context) {
      const { settings } = context;
      const isPressed = settings.values.invert === true;
      const invert = () => settings.adjust({ invert: !isPressed });
      return html`${choice?.(context)}${settings.controls(shows)}
        <div class="toggles">${button(opposite, invert, { isPressed, hint: "or hold Ctrl" })}</div>
        ${clearer(context)}`;
    },
    press(context, _touch, keys) {
      const { values } = context.settings;
      const invert = Boolean(values.invert) !== keys.isInverted;
      const stroke = context.editor.project.beginStroke({ ...values, ...laid(context), invert });
      return {
        move: (touch) => stroke.moveTo({ ...touch, time: performance.now() }),
        end: () => stroke.end(),
        cancel: () => stroke.cancel(),
      };
    },
  };
}

type Clearing = Pick<ToolContext, "editor" | "ground">;

function clearButton({ editor }: Clearing, label: string, isUsed: boolean, clear: (project: Project) => void) {
  return button(label, () => editor.edit(clear), { icon: Eraser, isDisabled: !isUsed });
}

/** From the brush, or from splat maps. */
export function hasPaint({ materials, paintStrokeCount }: Project): boolean {
  return paintStrokeCount > 0 || materials.some(({ paint }) => paint);
}

function paintClearer(parts: Clearing): TemplateResult {
  return clearButton(parts, "Clear all paint", hasPaint(parts.editor.project), (project) => project.clearPaint());
}

function objectsClearer(parts: Clearing): unknown {
  const { scatter } = parts.ground;
  if (!scatter) return nothing;
  const clear = (project: Project) => project.clearStrokes({ scatter: scatter.id });
  return clearButton(parts, "Clear its strokes", scatter.strokeCount > 0, clear);
}

function holesClearer(parts: Clearing): TemplateResult {
  const isCut = parts.editor.project.holes.strokeCount > 0;
  return clearButton(parts, "Clear the strokes", isCut, (project) => project.clearStrokes({ holes: true }));
}

export const paint = painter({
  title: "Paint",
  icon: Paintbrush,
  hint: "Drag to paint the ground with a material.",
  size: 0.025,
  shows: ["radius", "strength", "falloff", "outline"],
  opposite: "Erase",
  laid: ({ ground }) => ({ brush: "material", material: ground.material.name }),
  choice({ editor, ground }) {
    const names = editor.project.materials.map(({ name }) => name).toReversed();
    const choose = (name: string) => ground.selectMaterial(name);
    return row({ title: "Material" }, select("Material", names, ground.material.name, choose, String));
  },
  clearer: paintClearer,
});

export const objects = painter({
  title: "Objects",
  icon: Trees,
  hint: "Drag to add objects, whatever their mask.",
  size: 0.025,
  shows: ["radius", "strength", "falloff", "outline"],
  opposite: "Erase",
  laid({ ground: { scatter } }) {
    if (!scatter) throw new Error("add a set of objects first, in the Ground tab");
    return { brush: "scatter", scatter: scatter.id };
  },
  choice({ editor, ground }) {
    if (!ground.scatter) return html`<p class="hint">Add a set of objects first, in the Ground tab.</p>`;
    const choice = select(
      "Set",
      editor.project.scatters,
      ground.scatter,
      ({ id }) => ground.selectScatter(id),
      ({ name }) => name,
    );
    return row({ title: "Set" }, choice);
  },
  clearer: objectsClearer,
});

export const hole = painter({
  title: "Hole",
  icon: CircleDashed,
  hint: "Drag to cut the ground away, for a cave or a tunnel.",
  size: 0.005,
  shows: ["radius", "outline"],
  opposite: "Fill",
  laid: () => ({ brush: "hole" }),
  clearer: holesClearer,
});
