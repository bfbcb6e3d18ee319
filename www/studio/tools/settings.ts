// One tool's settings: its defaults for the open project, and what the user has changed.

import type { TemplateResult } from "lit";
import { clamp } from "../../core/frame.js";
import type { ParameterInfo, Place, Project } from "../../library/index.js";
import { type Change, type ControlParts, controls, type Values } from "../controls/control.js";
import { onMap } from "../controls/number.js";
import type { Reframe } from "../state/reframing.js";

/** On a large map, a tool for close work is sized as on a map of so many of its cells. */
const CLOSE_CELLS = 2048;

/** The ground that a tool is sized for. */
export type Scope = Pick<Project, "extent" | "frame">;

export interface DeclaredSettings {
  parameters: readonly ParameterInfo[];
  /** Whether it is for close work, with the settings that the user has changed. */
  isClose?(changed: Values): boolean;
  /** Their values in a new project. */
  defaults(project: Project, scope: Scope): Values;
}

export class ToolSettings {
  readonly #declared: DeclaredSettings;
  readonly #parts: ControlParts;
  #changed: Record<string, unknown> = {};

  constructor(declared: DeclaredSettings, parts: ControlParts) {
    this.#declared = declared;
    this.#parts = parts;
  }

  get values(): Values {
    return { ...this.#defaults, ...this.#changed };
  }

  get #defaults(): Values {
    return this.#declared.defaults(this.#parts.editor.project, this.#scope);
  }

  get #scope(): Scope {
    const { project } = this.#parts.editor;
    if (project.levels === 0 || !this.#declared.isClose?.(this.#changed)) return project;
    const { cellSize } = project.frame;
    return { extent: CLOSE_CELLS * cellSize, frame: { width: CLOSE_CELLS + 1, height: CLOSE_CELLS + 1, cellSize } };
  }

  adjust(changes: Values): void {
    this.#changed = { ...this.#changed, ...changes };
    this.#parts.redraw();
  }

  /** Puts lengths and places in the map's new metres. */
  reframe({ scale, move }: Reframe): void {
    for (const parameter of this.#declared.parameters) {
      const value = this.#changed[parameter.name];
      if (value === undefined) continue;
      if (parameter.kind === "point") this.#changed[parameter.name] = move(value as Place);
      if (parameter.kind === "number" && parameter.unit === "m")
        this.#changed[parameter.name] = clamp(Number(value) * scale, parameter.min, parameter.max);
    }
  }

  /** `follow` is told of each change, with the values that it has led to. */
  controls(names: readonly string[], follow?: Change<Values>): TemplateResult {
    const { parameters } = this.#declared;
    return this.controlsFor(
      names.flatMap((name) => parameters.filter((parameter) => parameter.name === name)),
      follow,
    );
  }

  /** An emptied field goes back to the tool's own default. */
  controlsFor(parameters: readonly ParameterInfo[], follow?: Change<Values>): TemplateResult {
    const { frame } = this.#scope;
    const scoped = (parameter: ParameterInfo): ParameterInfo =>
      parameter.kind === "number"
        ? { ...parameter, slider: [onMap(parameter.slider[0], frame), onMap(parameter.slider[1], frame)] }
        : parameter;
    const adjust = (changes: Values, isContinued: boolean) =>
      this.#parts.editor.edit(() => {
        const defaults = this.#defaults;
        const values = Object.fromEntries(
          Object.entries(changes).map(([name, value]) => [name, value ?? defaults[name]]),
        );
        this.adjust(values);
        follow?.(values, isContinued);
      });
    return controls(this.#parts, parameters.map(scoped), this.values, adjust);
  }
}
