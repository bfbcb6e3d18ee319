// The tools that add a layer with handles: roads, rivers, pads and ramps.

import { html, nothing } from "lit";
import { Check, Droplets, Route, SquareDashed, TriangleRight } from "lucide";
import { brushParameters, type NewLayer, operations, type Place, type Project } from "../../library/index.js";
import { freeName } from "../names.js";
import type { Session } from "../session.js";
import { button } from "../widgets.js";
import { settingControls } from "./settings.js";
import { distance, lineFrom, sized, snapped, type Tool } from "./tool.js";

const MOST_POINTS = 256;
/** How far apart a drawn line's points lie, at least. */
const SPACING = { widths: 3, pixels: 45 };

const declared = (operation: string) => operations.find(({ name }) => name === operation)?.parameters ?? [];
const heightAt = (project: Project, { x, y }: Place) => project.surface?.probe(x, y).height ?? 0;

/** Writes the draft to its layer, which the second point creates. */
function layPath(session: Session, profile: "road" | "river", title: string): void {
  const { project, draft } = session;
  const first = draft.points[0];
  const last = draft.points.at(-1);
  if (!first || !last || draft.points.length < 2) return;
  const isUphill = profile === "river" && heightAt(project, last) > heightAt(project, first);
  const points = isUphill ? draft.points.toReversed() : draft.points;
  if (draft.layer === undefined) {
    const parameters = { ...session.settings, profile, points };
    draft.layer = project.addLayer({ operation: "path", name: freeName(title, project.layers), parameters });
  } else {
    project.updateLayer(draft.layer, { parameters: { points } });
  }
  session.set({ selectedLayer: draft.layer, showsHandles: true });
}

function pathTool(profile: "road" | "river", tool: Pick<Tool, "title" | "icon" | "hint">, width: number): Tool {
  return {
    ...tool,
    parameters: declared("path"),
    snapsToMarkers: true,
    defaults: (project) => ({ width: sized(project, width, 3) }),
    panel: (session) =>
      html`${settingControls(session, profile === "road" ? ["width", "maxGrade"] : ["width"])}
      ${session.draft.points.length > 0 ? button("Finish", () => session.endDraft(), { icon: Check, hint: "Enter or Escape" }) : nothing}`,
    press(session, start) {
      const { project, draft } = session;
      // The layer may have been edited or undone since the last click.
      const laid = project.layers.find(({ id }) => id === draft.layer)?.parameters?.points as Place[] | undefined;
      const end = draft.points.at(-1);
      const isReversed =
        laid && end && profile === "river" && distance(laid[0] as Place, end) < distance(laid.at(-1) as Place, end);
      if (laid) draft.points = isReversed ? laid.toReversed() : [...laid];
      else if (draft.layer !== undefined) Object.assign(draft, { points: [], layer: undefined });
      const before = [...draft.points];
      const spacing = Math.max(SPACING.widths * Number(session.settings.width), session.reach(start, SPACING.pixels));
      let last = snapped(project, start);
      let isDrawn = false;
      const add = (place: Place, least: number) => {
        const previous = draft.points.at(-1);
        if (draft.points.length < MOST_POINTS && (!previous || distance(previous, place) > least))
          draft.points.push(place);
      };
      add(last, spacing / 10);
      return {
        move(touch) {
          last = snapped(project, touch);
          isDrawn ||= distance(start, touch) > spacing / 3;
          add(last, spacing);
          session.changed();
        },
        end() {
          // The line ends where it was let go, in place of a point just short of that.
          if (draft.points.length > before.length + 1 && distance(draft.points.at(-1) as Place, last) < spacing / 2)
            draft.points.pop();
          add(last, spacing / 10);
          // A second click on the last point finishes the line, as a drag does.
          const isFinished = isDrawn || draft.points.length === before.length;
          if (draft.points.length > before.length) layPath(session, profile, tool.title);
          if (isFinished) session.endDraft();
        },
        cancel: () => Object.assign(draft, { points: before }),
      };
    },
  };
}

export const road = pathTool(
  "road",
  { title: "Road", icon: Route, hint: "Draw a line, or click from point to point. Then drag its handles." },
  0.003,
);

export const river = pathTool(
  "river",
  { title: "River", icon: Droplets, hint: "Draw a line, or click from point to point. It flows downhill." },
  0.005,
);

export const pad: Tool = {
  title: "Pad",
  icon: SquareDashed,
  hint: "Click to level a plot to build on.",
  parameters: declared("pad"),
  snapsToMarkers: true,
  defaults: (project) => ({ shape: "rectangle", width: sized(project, 0.03, 8) }),
  panel: (session) => settingControls(session, ["shape", "width"]),
  press(session, start) {
    const { project } = session;
    let place = snapped(project, start);
    // As by the second half of a double click.
    const laidAlready = () =>
      project.layers.find(
        ({ operation, parameters }) => operation === "pad" && parameters?.x === place.x && parameters.y === place.y,
      );
    const lay = () =>
      project.addLayer({ operation: "pad", parameters: { ...session.settings, ...place } } as NewLayer, {
        meetRoads: true,
      });
    return {
      move(touch) {
        place = snapped(project, touch);
      },
      end: () => session.select(laidAlready()?.id ?? lay()),
      cancel: () => {},
    };
  },
};

export const ramp: Tool = {
  title: "Ramp",
  icon: TriangleRight,
  hint: "Drag from one point to another, or click both, to lay an even slope.",
  parameters: brushParameters,
  snapsToMarkers: true,
  defaults: (project) => ({ radius: sized(project, 0.015, 3), falloff: 0.5 }),
  panel: (session) => settingControls(session, ["radius", "falloff"]),
  press(session, touch) {
    const { project } = session;
    const { radius, falloff } = session.settings as { radius: number; falloff: number };
    const lineTo = lineFrom(session, touch);
    let line = lineTo(touch);
    // The stroke is only the preview. What stays is a layer, with handles.
    const stroke = project.beginStroke({ brush: "ramp", radius, falloff });
    return {
      move(touch) {
        line = lineTo(touch);
        stroke.moveTo(snapped(project, touch));
      },
      end() {
        stroke.cancel();
        const [from, to] = line.map((place) => ({ ...place, elevation: heightAt(project, place) }));
        if (!from || !to) return session.set({ draft: { points: line } });
        const parameters = { from, to, radius, border: falloff };
        session.select(project.addLayer({ operation: "ramp", parameters }));
      },
      cancel: () => stroke.cancel(),
    };
  },
};
