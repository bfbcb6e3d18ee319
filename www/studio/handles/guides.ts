// The lines that lie on the ground and cannot be pressed: the symmetry's axes, and the outlines of locks, masks and regions.

import { nothing, svg } from "lit";
import { sidesOf } from "../../core/frame.js";
import type { Layer, Place, Project, RegionInfo, SymmetryMode } from "../../library/index.js";
import { isRoad, isShown } from "../common/layer-tree.js";
import { lock } from "../tools/outlining.js";
import { region } from "../tools/region.js";
import { distance } from "../tools/tool.js";
import { MOST_HANDLES, type PickingParts } from "./picking.js";

/** A line follows the ground in steps of this share of the extent, or in so many if that is fewer. */
const DRAPING = { step: 1 / 100, mostSteps: 120 };

const AXES: Record<SymmetryMode, ("meridian" | "parallel")[]> = {
  mirrorX: ["meridian"],
  mirrorY: ["parallel"],
  mirrorBoth: ["meridian", "parallel"],
  rotate2: ["meridian"],
  rotate4: ["meridian", "parallel"],
};

export function drawGuides(parts: PickingParts): unknown {
  const { editor, maskEditing } = parts;
  const { project } = editor;
  const locks = project.layers.filter(({ kind, visible }) => kind === "lock" && visible);
  return svg`${drawAxes(parts)}${locks.map((layer) => drawLock(parts, layer))}${drawDraftCopies(parts)}${drawRoad(parts)}${drawInlay(parts)}
    ${project.regions.map((own) => drawRegion(parts, own))}
    ${maskEditing.isOutlining ? nothing : drawOutline(parts, maskEditing.shown?.outline?.points ?? [])}`;
}

/** The whole line, for each copy that the symmetry makes. */
function copiesOfLine(project: Project, line: readonly Place[]): Place[][] {
  const copies = project.symmetry ? line.map(({ x, y }) => project.copiesOf({ x, y })) : [];
  return (copies[0] ?? []).map((_, copy) => copies.map((places) => places[copy] as Place));
}

const closed = (corners: readonly Place[]) => [...corners, ...corners.slice(0, 1)];

function drawLine({ editor, projection }: PickingParts, line: readonly Place[], className: string): unknown {
  const lengths = line.map((place, index) => distance(line[index - 1] ?? place, place));
  const length = lengths.reduce((total, length) => total + length, 0);
  const step = Math.max(DRAPING.step * editor.project.extent, length / DRAPING.mostSteps);
  const pixels = line.flatMap((to, index) => {
    const from = line[index - 1] ?? to;
    const count = Math.max(1, Math.ceil(distance(from, to) / step));
    return Array.from({ length: count }, (_, station) => {
      const share = (station + 1) / count;
      return projection.locate({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
    });
  });
  // The line breaks where it passes behind the camera, and then has no inside.
  const course = pixels.map((pixel, index) => pixel && `${pixels[index - 1] ? "L" : "M"}${pixel.x} ${pixel.y}`);
  const isBroken = pixels.includes(undefined);
  return svg`<path class="guide ${className} ${isBroken ? "broken" : ""}" d=${course.join("")} />`;
}

/** A routed road shows only some of its handles, so a line joins them. */
function drawRoad(parts: PickingParts): unknown {
  const { layer, showsHandles } = parts.selection;
  const points = layer?.visible && isRoad(layer) && showsHandles ? (layer.parameters?.points as Place[]) : [];
  return points.length > MOST_HANDLES / 2 && parts.draft.isEmpty ? drawLine(parts, points, "copy") : nothing;
}

function drawInlay(parts: PickingParts): unknown {
  const { layer, showsHandles } = parts.selection;
  return layer?.visible && layer.corners && showsHandles ? drawLine(parts, closed(layer.corners), "outline") : nothing;
}

function drawAxes(parts: PickingParts): unknown {
  const { frame, symmetry } = parts.editor.project;
  // On foot they would show through every cliff.
  if (!symmetry || parts.projection.isOnFoot) return nothing;
  const [east, south] = sidesOf(frame);
  const lines = {
    meridian: [0, south].map((y) => ({ x: east / 2, y })),
    parallel: [0, east].map((x) => ({ x, y: south / 2 })),
  };
  const center = symmetry.startsWith("rotate") && parts.projection.locate({ x: east / 2, y: south / 2 });
  return svg`${AXES[symmetry].map((axis) => drawLine(parts, lines[axis], "axis"))}
    ${center ? svg`<circle class="guide pivot" cx=${center.x} cy=${center.y} r="5" />` : nothing}`;
}

function drawLock(parts: PickingParts, { id, outline, outlineCopies = [] }: Layer): unknown {
  const { selection, toolbox } = parts;
  const isStressed = toolbox.tool === lock || (selection.showsHandles && selection.id === id);
  const outlines = [outline?.points ?? [], ...outlineCopies];
  return outlines.map((corners) => drawLine(parts, closed(corners), isStressed ? "locked stressed" : "locked"));
}

/** The selected one's outline, and under the Region tool the others'. */
function drawRegion(parts: PickingParts, { id, outline }: RegionInfo): unknown {
  const { editor, selection, toolbox } = parts;
  if (!isShown(editor.project, id)) return nothing;
  if (selection.showsHandles && selection.id === id) return drawOutline(parts, outline);
  return toolbox.tool === region ? drawLine(parts, closed(outline), "copy") : nothing;
}

function drawOutline(parts: PickingParts, corners: readonly Place[]): unknown {
  if (corners.length === 0) return nothing;
  const copies = copiesOfLine(parts.editor.project, closed(corners));
  return [drawLine(parts, closed(corners), "outline"), copies.map((copy) => drawLine(parts, copy, "copy"))];
}

function drawDraftCopies(parts: PickingParts): unknown {
  const { draft, editor, toolbox } = parts;
  const line = toolbox.tool.finish ? draft.points : [];
  return copiesOfLine(editor.project, line).map((copy) => drawLine(parts, copy, "copy"));
}
