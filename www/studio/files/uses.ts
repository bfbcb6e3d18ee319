// Puts a heightmap that has been read to its use.

import { type Place, Project } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { freeName } from "../common/names.js";
import type { Reading, Use } from "../common/reading.js";
import type { Editor } from "../state/editor.js";
import type { Opener } from "../state/opener.js";
import type { Selection } from "../state/selection.js";
import { type Card, roughly } from "./pieces.js";

export interface UseParts {
  editor: Editor;
  opener: Opener;
  selection: Selection;
}

export interface Destination {
  use: Use;
  name: string;
  /** Where it was dropped. */
  place?: Place;
  /** The id of the group that its layer goes in, or 0. */
  group?: number;
  /** Whether a layer comes up or down to the land around it. */
  meetsGround?: boolean;
  /** That of opening a project. */
  request?: AbortSignal;
}

export const ACTIONS: Record<Use, string> = {
  project: "Open",
  layer: "Add layer",
  stamp: "Add stamp",
  example: "Imitate it",
  mask: "Set mask",
};

export const MEETING = {
  title: "Meets ground",
  help: "Lifts or lowers it until its edge is as high as the land there.",
};

/** What a layer so many metres across will do that the user may not expect. */
export function layerNotes(project: Project, extent: number, hasPlace: boolean): string[] {
  if (hasPlace && project.georeference) return ["If it is part of this map's own land, it goes where it belongs."];
  return extent >= project.extent
    ? [`It is wider than this map's ${roughly(project.extent)} m, and will cover it.`]
    : [];
}

export function usesFor({ layer }: Selection): Card<Use>[] {
  const masked = layer?.kind === "lock" ? undefined : layer;
  return [
    {
      value: "project",
      title: "New project",
      help: "Opens it at its own size. The open project stays among the recent ones.",
    },
    {
      value: "layer",
      title: "Layer",
      help: "Sets it into the land at this size. Handles move, turn and scale it.",
    },
    { value: "stamp", title: "Stamp", help: "Adds its relief to the land, where you can move, turn and scale it." },
    {
      value: "mask",
      title: "Mask",
      help: masked
        ? `Lets the layer “${masked.name}” act where it is white, across the whole map.`
        : "Select a layer first.",
      isDisabled: !masked,
    },
    { value: "example", title: "Imitate", help: "Gives your land its character, and keeps your peaks and valleys." },
  ];
}

export function putToUse({ editor, opener, selection }: UseParts, reading: Reading, destination: Destination): void {
  const { project } = editor;
  const { terrain, range, map } = reading;
  const { use, place, group, meetsGround, request } = destination;
  const name = freeName(destination.name, allLayers(project));
  const position = group ? { group } : {};
  // A survey goes where it belongs, and one that fills the map goes in its middle.
  const hasOwnPlace = (map.georeference && project.georeference) || terrain.extent >= project.extent;
  const uses = {
    project: () => opener.open({ project: Project.fromTerrain(terrain, { name: destination.name }) }, request),
    layer: () => {
      const parameters = { image: terrain, meetsGround, ...(hasOwnPlace ? {} : place) };
      selection.select(project.addLayer({ operation: "inlay", name, parameters }, position));
    },
    stamp: () => {
      const parameters = { image: terrain, radius: terrain.extent / 2, height: range[1] - range[0], ...place };
      selection.select(project.addLayer({ operation: "stamp", name, parameters }, position));
    },
    example: () =>
      selection.select(project.addLayer({ operation: "imitate", name, parameters: { example: terrain } }, position)),
    mask: () => selection.layer && project.updateLayer(selection.layer.id, { mask: { by: "image", image: terrain } }),
  };
  uses[use]();
}
