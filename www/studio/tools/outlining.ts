// The tools that draw an outline on the ground: how any of them does, and a mask's and a lock's own.

import { html, nothing, type TemplateResult } from "lit";
import { Check, Lock, Pentagon } from "lucide";
import { optionParameters } from "../../core/generated/declared.js";
import type { Amount, Place } from "../../library/index.js";
import { button } from "../common/widgets.js";
import { onMap } from "../controls/number.js";
import { distance, snapped, type Tool, type ToolContext } from "./tool.js";

const LEAST_CORNERS = 3;
/** A click this near the first or the last corner closes the outline, and a drag lays corners this far apart. */
const PIXELS = { closing: 12, spacing: 30 };
const SOFTNESS = optionParameters.LockOutline.find(({ name }) => name === "softness") as { defaultScaled: Amount };
export const OUTLINE_HINT = "Click each corner and then the first again, or drag around the ground.";

type Outliner = Omit<Tool, "press" | "finish"> & { use(context: ToolContext, points: Place[]): void };

export function outliner({ use, ...tool }: Outliner): Tool {
  const finish = (context: ToolContext) => {
    const { points } = context.draft;
    if (points.length < LEAST_CORNERS) throw new Error("an outline needs at least three corners");
    use(context, points);
    context.draft.clear();
  };
  return {
    ...tool,
    snapsToMarkers: true,
    finish,
    press(context, start) {
      const { draft, editor, projection } = context;
      const before = draft.points;
      const pressed = snapped(editor.project, start);
      const reach = projection.metresAcross(PIXELS.closing, start);
      const spacing = projection.metresAcross(PIXELS.spacing, start);
      const isAtAnEnd = [before[0], before.at(-1)].some((corner) => corner && distance(corner, pressed) <= reach);
      if (!isAtAnEnd) draft.set([...before, pressed]);
      const clicked = draft.points.length;
      return {
        move(touch) {
          const place = snapped(editor.project, touch);
          if (distance(pressed, place) <= reach && draft.points.length === clicked) return;
          if (distance(draft.points.at(-1) ?? pressed, place) > spacing) draft.set([...draft.points, place]);
        },
        end() {
          const isLasso = before.length === 0 && draft.points.length > clicked;
          const isClosed = isAtAnEnd && draft.points.length === clicked;
          if ((isLasso || isClosed) && draft.points.length >= LEAST_CORNERS) finish(context);
        },
        cancel: () => draft.set(before),
      };
    },
  };
}

export function finishButton(context: ToolContext, tool: Tool): TemplateResult {
  return button("Finish", () => context.editor.edit(() => tool.finish?.(context)), {
    icon: Check,
    hint: "Enter",
    isDisabled: context.draft.points.length < LEAST_CORNERS,
  });
}

/** It is not on the rail. It stands in for the chosen tool while a mask waits for its outline. */
export const maskOutline: Tool = outliner({
  title: "Outline",
  icon: Pentagon,
  hint: OUTLINE_HINT,
  parameters: [],
  defaults: () => ({}),
  panel: () => nothing,
  use: ({ maskEditing }, points) => maskEditing.finishOutlining(points),
});

export const lock: Tool = outliner({
  title: "Lock",
  icon: Lock,
  hint: `Holds the ground’s heights, whatever you do later. Materials, water and objects can still change. ${OUTLINE_HINT}`,
  tab: "Land",
  parameters: optionParameters.LockOutline,
  isClose: () => true,
  defaults: (_, { frame }) => ({ softness: onMap(SOFTNESS.defaultScaled, frame) }),
  panel: (context) =>
    html`${context.settings.controls(["softness"])}${context.draft.isEmpty ? nothing : finishButton(context, lock)}`,
  use: ({ editor, selection, settings }, points) =>
    selection.select(editor.project.addLock({ points, softness: Number(settings.values.softness) })),
});
