// The active tool, each tool's settings, and what they put on the map.

import type { Place, WalkerSettings } from "../../library/index.js";
import type { Ring } from "../../view/view.js";
import type { ControlParts } from "../controls/control.js";
import type { DraftLine } from "../state/draft-line.js";
import type { GroundSelection } from "../state/ground-selection.js";
import type { MaskBrush } from "../state/mask-editing.js";
import type { Overlays, Tint } from "../state/overlays.js";
import type { Projection } from "../state/projection.js";
import type { Reframe } from "../state/reframing.js";
import type { Selection } from "../state/selection.js";
import type { SidePanel } from "../state/side-panel.js";
import { hill } from "./brushes.js";
import { toolGroups } from "./index.js";
import { lake } from "./lake.js";
import { Modifiers } from "./modifiers.js";
import { maskOutline } from "./outlining.js";
import { reach, trace } from "./planning.js";
import { ToolSettings } from "./settings.js";
import type { Tool, ToolContext } from "./tool.js";

interface Parts extends ControlParts {
  draft: DraftLine;
  ground: GroundSelection;
  sidePanel: SidePanel;
  overlays: Overlays;
  projection: Projection;
  selection: Selection;
  hostTools(): Tool[];
}

const toolOf = ({ title }: MaskBrush) => toolGroups.Paint.find((tool) => tool.title === title) as Tool;

export class Toolbox {
  readonly modifiers: Modifiers;
  readonly #parts: Parts;
  readonly #settings = new Map<Tool, ToolSettings>();
  #chosen: Tool = hill;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.modifiers = new Modifiers(parts.redraw);
  }

  /** Those on the rail, by their headings. */
  get groups(): Record<string, Tool[]> {
    const own = this.#parts.hostTools();
    return own.length > 0 ? { ...toolGroups, Custom: own } : toolGroups;
  }

  get tool(): Tool {
    return this.#parts.maskEditing.isOutlining ? maskOutline : this.#chosen;
  }

  /** The active tool's. */
  get settings(): ToolSettings {
    return this.#settingsOf(this.tool);
  }

  /** What the active tool works with. */
  get context(): ToolContext {
    const { activity, draft, editor, ground, maskEditing, overlays, projection, selection } = this.#parts;
    return {
      activity,
      draft,
      editor,
      ground,
      maskEditing,
      overlays,
      projection,
      selection,
      settings: this.settings,
      modifiers: this.modifiers,
    };
  }

  /** Reach's walker, while its colors are on show. */
  get walker(): WalkerSettings | undefined {
    const { maxSlope, maxDepth, from, isKept } = this.#settingsOf(reach).values;
    return this.tool === reach || isKept ? ({ maxSlope, maxDepth, from } as WalkerSettings) : undefined;
  }

  choose(tool: Tool): void {
    const { draft, maskEditing, sidePanel, selection } = this.#parts;
    this.#chosen = tool;
    maskEditing.leave();
    this.modifiers.reset();
    draft.clear();
    selection.hideHandles();
    sidePanel.close();
    if (tool.tab) sidePanel.turnTo(tool.tab);
  }

  takeUp(brush: MaskBrush): void {
    this.choose(toolOf(brush));
    this.#parts.maskEditing.paintOn(brush.namedId);
  }

  /** Call after drawing. A paint brush in hand turns to the mask that is tinted, so that it never paints another. */
  followMask(): void {
    const { maskEditing } = this.#parts;
    const { brush, tint } = maskEditing.shown ?? {};
    if (!brush || !tint || !toolGroups.Paint.includes(this.#chosen)) return;
    if (this.#chosen === toolOf(brush) && maskEditing.paintedId === brush.namedId) return;
    this.#chosen = toolOf(brush);
    maskEditing.paintOn(brush.namedId);
  }

  /** Call when the host has added, replaced or removed one of its own. */
  followHostTools(): void {
    const own = this.#parts.hostTools();
    const { hostName } = this.#chosen;
    if (hostName) this.#chosen = own.find((tool) => tool.hostName === hostName) ?? hill;
    for (const tool of this.#settings.keys()) if (tool.hostName && !own.includes(tool)) this.#settings.delete(tool);
  }

  /** Call when another project has been opened. */
  reset(): void {
    this.#settings.clear();
    this.#chosen = hill;
    this.modifiers.reset();
  }

  reframe(reframe: Reframe): void {
    for (const settings of this.#settings.values()) settings.reframe(reframe);
  }

  /** The outline of the active tool, if it has a size. */
  ringAt({ x, y }: Place): Ring | undefined {
    const { values } = this.settings;
    const radius = this.tool === lake ? 0 : Number(values.radius ?? Number(values.width ?? 0) / 2);
    const isSquare = values.outline === "square" || values.shape === "rectangle";
    return radius > 0 ? { x, y, radius, falloff: Number(values.falloff ?? 0), isSquare } : undefined;
  }

  updateOverlays(): void {
    this.#parts.overlays.update(this.#tint, Number(this.#settingsOf(trace).values.opacity));
  }

  get #tint(): Tint | undefined {
    const { walker } = this;
    return this.#parts.maskEditing.shown?.tint ?? this.tool.tint?.(this.context) ?? (walker && { walker });
  }

  #settingsOf(tool: Tool): ToolSettings {
    const settings = this.#settings.get(tool) ?? new ToolSettings(tool, this.#parts);
    this.#settings.set(tool, settings);
    return settings;
  }
}
