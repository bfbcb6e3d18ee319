// One tool's settings: its defaults for the open project, and what the user has changed.

import type { TemplateResult } from "lit";
import { clamp } from "../../core/frame.js";
import type { ParameterInfo, Place, Project } from "../../library/index.js";
import { type Change, type ControlParts, controls, type Values } from "../controls/control.js";
import type { Reframe } from "../state/reframing.js";

export interface DeclaredSettings {
  parameters: readonly ParameterInfo[];
  /** Their values in a new project. */
  defaults(project: Project): Values;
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
    return { ...this.#declared.defaults(this.#parts.editor.project), ...this.#changed };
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
    const declared = this.#declared;
    const adjust = (changes: Values, isContinued: boolean) =>
      this.#parts.editor.edit((project) => {
        const defaults = declared.defaults(project);
        const values = Object.fromEntries(
          Object.entries(changes).map(([name, value]) => [name, value ?? defaults[name]]),
        );
        this.adjust(values);
        follow?.(values, isContinued);
      });
    return controls(this.#parts, parameters, this.values, adjust);
  }
}
