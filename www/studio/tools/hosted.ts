// The tools that a host adds to the rail. All that one does between a press and its release is one undo step.

import { type IconNode, Wrench } from "lucide";
import { checkFields, listOf } from "../../core/declaring.js";
import { encode } from "../../core/encode.js";
import { engine, whenLoaded } from "../../core/engine.js";
import { causeOf, isPromise } from "../../core/hosting.js";
import type { ParameterDeclarations, ParameterValues, Place, Project } from "../../library/index.js";
import { optionTitle } from "../common/wording.js";
import { type Drag, distance, type Keys, snapped, type Tool, type ToolContext, type Touch } from "./tool.js";

const PATH_DATA = /^\s*m\s*-?[\d.][\d\s.,a-z+-]*$/i;

/** Where the pointer is: metres east and south, on the grid if there is one, and the ground's height there. */
export interface ToolPoint extends Place {
  height: number;
  /** From 0 to 1. */
  pressure: number;
}

export interface ToolPress<Values> extends ToolPoint {
  project: Project;
  /** As the tool's controls have them. */
  parameters: Values;
  /** Whether Ctrl or Cmd is held. */
  isInverted: boolean;
}

export interface ToolDrag {
  move?(point: ToolPoint): unknown;
  end?(point: ToolPoint): unknown;
  /** For what the tool has done outside the project. Its edits are taken back for it. */
  cancel?(): unknown;
}

export interface ToolDefinition<Declared extends ParameterDeclarations = ParameterDeclarations> {
  /** Adding a name again replaces that tool. */
  name: string;
  title?: string;
  /** An SVG picture, an SVG path in a box of 24, a Lucide icon, or a letter or an emoji. */
  icon?: string | IconNode;
  hint?: string;
  parameters?: Declared;
  // biome-ignore lint/suspicious/noConfusingVoidType: a tool that only clicks gives nothing, or the id that an edit gave
  press(press: ToolPress<ParameterValues<Declared>>): ToolDrag | number | void;
}

export class HostTools {
  /** By name. One has no tool until the engine has loaded and checked it. */
  readonly #added = new Map<string, { tool?: Tool }>();
  readonly #onChange: () => void;
  readonly #onRefusal: (error: Error) => void;

  /** `onRefusal` is for a fault that is found too late to be thrown. */
  constructor(onChange: () => void, onRefusal: (error: Error) => void) {
    this.#onChange = onChange;
    this.#onRefusal = onRefusal;
  }

  get tools(): Tool[] {
    return [...this.#added.values()].flatMap(({ tool }) => tool ?? []);
  }

  /** Gives what removes it. */
  add(definition: ToolDefinition): () => void {
    checkShape(definition);
    const { name } = definition;
    const added: { tool?: Tool } = {};
    const make = () => {
      added.tool = toolOf(definition);
    };
    whenLoaded(make, this.#onRefusal);
    this.#added.set(name, added);
    this.#onChange();
    return () => {
      if (this.#added.get(name) === added) this.#added.delete(name);
      this.#onChange();
    };
  }
}

function checkShape(definition: ToolDefinition | undefined): void {
  const { name, title = name, hint = "", icon = "", press } = definition ?? {};
  const check = (isRight: boolean, field: string, allowed: string, given: unknown) => {
    if (!isRight)
      throw new Error(
        `a tool's ${field} must be ${allowed}, but is ${given === undefined ? "missing" : encode(given)}`,
      );
  };
  check(typeof name === "string" && name.trim() !== "", "name", "text", name);
  check(typeof title === "string" && title.trim() !== "", "title", "text", title);
  check(typeof hint === "string", "hint", "text", hint);
  check(
    typeof icon === "string" || (Array.isArray(icon) && icon.every(Array.isArray)),
    "icon",
    "text or a Lucide icon",
    icon,
  );
  check(typeof press === "function", "press", "a function", press);
  checkFields("a tool", definition ?? {}, ["name", "title", "icon", "hint", "parameters", "press"]);
}

function toolOf(definition: ToolDefinition): Tool {
  const { name, title = optionTitle(name), hint = "", icon } = definition;
  const { Definitions } = engine();
  const within = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (cause) {
      throw new Error(`tool "${title}": ${causeOf(cause)}`, { cause });
    }
  };
  const declared = within(() => encode(listOf(definition.parameters)));
  const parameters = within(() => Definitions.parameters(declared));
  const resolve = ({ frame }: Project, given?: object) => Definitions.resolve(declared, encode(given), encode(frame));
  return {
    hostName: name,
    title,
    hint,
    // It may have placed them, as parts of something that only it can move.
    passesMarkers: true,
    icon: typeof icon === "string" && PATH_DATA.test(icon) ? [["path", { d: icon }]] : icon || Wrench,
    parameters,
    defaults: (project) => resolve(project),
    panel: ({ settings }) => settings.controlsFor(parameters),
    press(context, touch, keys) {
      const values = within(() => resolve(context.editor.project, context.settings.values));
      const drag = within(() => dragOf(definition, values, context, touch, keys));
      return {
        move: (touch) => within(() => drag.move(touch)),
        end: () => within(drag.end),
        cancel: () => within(drag.cancel),
      };
    },
  };
}

/** Any of its calls that throws takes back all that the press has done, and ends it. */
function dragOf(
  definition: ToolDefinition,
  parameters: Record<string, unknown>,
  { editor: { project }, projection }: ToolContext,
  start: Touch,
  { isInverted }: Keys,
): Drag {
  const pointOf = (touch: Touch): ToolPoint => {
    const place = snapped(project, touch);
    return { ...place, height: projection.heightAt(place) ?? 0, pressure: touch.pressure };
  };
  let point = pointOf(start);
  let own: ToolDrag | undefined;
  let endStep: ((isKept: boolean) => void) | undefined = project.beginTogether();
  const finish = (isKept: boolean) => {
    const end = endStep;
    endStep = undefined;
    end?.(isKept);
  };
  const cancel = () => {
    try {
      if (endStep) own?.cancel?.();
    } finally {
      finish(false);
    }
  };
  const guarded = (action: () => unknown) => {
    try {
      const result = endStep && action();
      if (isPromise(result)) throw new Error("it returned a promise, but must make its edits before it returns");
      return result;
    } catch (error) {
      cancel();
      throw error;
    }
  };
  own = guarded(() => definition.press({ ...point, project, parameters: parameters as never, isInverted })) as ToolDrag;
  return {
    move(touch) {
      const next = pointOf(touch);
      if (distance(point, next) === 0) return;
      point = next;
      guarded(() => own?.move?.({ ...point }));
    },
    end() {
      guarded(() => own?.end?.({ ...point }));
      guarded(() => project.endStroke());
      finish(true);
    },
    cancel,
  };
}
