// How a host declares the parameters of its operations and tools, and the types of their values.

import { encode } from "./encode.js";
import type { Place } from "./generated/declared.js";
import type { Amount, ParameterInfo } from "./types.js";

interface ValuesByKind {
  number: number;
  integer: number;
  /** Metres from zero, which scale with the map's extent. */
  length: number;
  /** The same, of either sign. */
  height: number;
  angle: number;
  seed: number;
  flag: boolean;
  boolean: boolean;
  choice: string | number;
  place: Place;
  point: Place;
  points: Place[];
  curve: Place[];
  numbers: number[];
  text: string;
  color: string;
  colors: string[];
}

type Default = number | boolean | string | Place | readonly string[] | readonly number[] | readonly Place[];

/** Every field may be left out. The kind then follows from the `options` or the `default`. */
export interface ParameterFields {
  kind?: keyof ValuesByKind;
  /** Another name for `kind`. */
  type?: keyof ValuesByKind;
  /** A length's may be a share of the map, such as `{ extent: 0.05 }`. */
  default?: Default | Amount;
  title?: string;
  help?: string;
  /** With "m", a number scales with the map's extent. */
  unit?: string;
  min?: number;
  max?: number;
  integer?: boolean;
  /** The usual range, if that is not from `min` to `max`. */
  slider?: readonly [Amount, Amount];
  options?: readonly (string | number)[];
  /** The fewest and the most items of a list. */
  count?: readonly [number, number];
  /** With no default, this says what leaving it out means, and its value is then undefined. */
  automatic?: string;
  /** Folded away in the studio. */
  advanced?: boolean;
}

/** A bare default, a bare list of words to choose from, or fields. */
export type ParameterDeclaration = Default | ParameterFields | ParameterInfo;

/** By name, or as a list such as those of `operations`. */
export type ParameterDeclarations =
  Readonly<Record<string, ParameterDeclaration>> | readonly ((ParameterFields & { name: string }) | ParameterInfo)[];

type ValueOfDefault<Given> = Given extends boolean
  ? boolean
  : Given extends string
    ? string
    : Given extends Place
      ? Place
      : Given extends readonly Place[]
        ? Place[]
        : Given extends readonly number[]
          ? number[]
          : Given extends readonly (infer Word)[]
            ? Word extends `#${string}`
              ? string[]
              : Word
            : number;

type ValueOf<Declared> = Declared extends { options: readonly (infer Option)[] }
  ? Option
  : Declared extends { kind: infer Kind extends keyof ValuesByKind } | { type: infer Kind extends keyof ValuesByKind }
    ? ValuesByKind[Kind]
    : ValueOfDefault<Declared extends { default: infer Given } ? Given : Declared>;

type Absent<Declared> = Declared extends { automatic: string } ? undefined : never;

/** What an operation or a tool is given. */
export type ParameterValues<Declared extends ParameterDeclarations> = Declared extends readonly (infer Each extends {
  name: string;
})[]
  ? { [Own in Each as Own["name"]]: ValueOf<Own> | Absent<Own> }
  : { -readonly [Name in keyof Declared]: ValueOf<Declared[Name]> | Absent<Declared[Name]> };

/** In the form that the engine checks. */
export function listOf(declared: ParameterDeclarations | undefined): unknown[] {
  if (Array.isArray(declared)) return declared;
  if (typeof (declared ?? {}) !== "object")
    throw new Error(`parameters must be an object or a list, but is ${encode(declared)}`);
  return Object.entries(declared ?? {}).map(([name, given]) => {
    if (typeof given !== "object" || given === null || Array.isArray(given)) return { name, default: given };
    const { x, y, ...fields } = given as Partial<Place>;
    return { ...("x" in given && { default: { x, y } }), ...fields, name };
  });
}

/** Refuses a misspelt field. A definition may have methods of its own. */
export function checkFields(what: string, definition: object, known: string[]): void {
  const stray = Object.entries(definition).find(
    ([name, value]) => !known.includes(name) && typeof value !== "function",
  );
  if (stray) throw new Error(`${what} has no field "${stray[0]}"; its fields are ${known.join(", ")}`);
}
