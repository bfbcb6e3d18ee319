// Adds a host's own operations to ours.

import { checkFields, listOf, type ParameterDeclarations, type ParameterValues } from "./declaring.js";
import { checkNoneIsRunning, runs } from "./defined.js";
import { encode } from "./encode.js";
import { engine, whenLoaded } from "./engine.js";
import { operations } from "./generated/declared.js";
import { answer } from "./hosting.js";
import { ProjectState } from "./project-state.js";
import type { Terrain } from "./terrain.js";
import type { OperationInfo } from "./types.js";

export interface OperationDefinition<Declared extends ParameterDeclarations = ParameterDeclarations> {
  name: string;
  /** In the studio. By default it is made from the name. */
  title?: string;
  help?: string;
  parameters?: Declared;
  /** Changes `terrain.heights` in place, at any resolution. The same ground and parameters must give the same heights. */
  run(terrain: Terrain, parameters: ParameterValues<Declared>): unknown;
}

/**
 * Makes an operation of a function, for `terrain.apply`, `project.addLayer` and the studio. Defining a name again
 * replaces it in every project. It may come before `init`, which then throws what is wrong with it.
 */
export function defineOperation<const Declared extends ParameterDeclarations = Record<never, never>>(
  definition: OperationDefinition<Declared>,
): void {
  checkNoneIsRunning("an operation cannot be defined");
  const { name, title, help, parameters, run } = definition ?? {};
  if (typeof run !== "function") throw new Error(`run must be a function, but is ${encode(run)}`);
  // It may be a copy of an entry of `operations`.
  checkFields("an operation", definition, [...Object.keys(operations[0] ?? {}), "isHosted", "run"]);
  const declaration = encode({ name, title, help, parameters: listOf(parameters) });
  whenLoaded(() => {
    const info = engine().Definitions.define(declaration, answer);
    runs.set(name, run.bind(definition));
    const index = operations.findIndex((other) => other.name === name);
    (operations as OperationInfo[]).splice(index < 0 ? operations.length : index, 1, info);
    ProjectState.followDefinition(name);
  });
}
