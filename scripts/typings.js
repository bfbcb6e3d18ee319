// Turns the engine's declarations into TypeScript: an interface for each set of parameters.

/** The name of the interface for an operation's parameters. */
export const interfaceOf = ({ name }) => `${name[0].toUpperCase()}${name.slice(1)}Parameters`;

function typeOf(parameter) {
  const point = () =>
    `{ ${parameter.fields.map((field) => `${field.name}${field.automatic ? "?" : ""}: ${typeOf(field)}`).join("; ")} }`;
  return {
    number: () => "number",
    numbers: () => "readonly number[]",
    flag: () => "boolean",
    choice: () => parameter.options.map((option) => JSON.stringify(option)).join(" | "),
    point,
    points: () => `readonly ${point()}[]`,
    curve: () => `readonly ${point()}[]`,
    text: () => "string",
    color: () => "string",
    colors: () => "readonly string[]",
    texture: () => "Uint8Array | ArrayBuffer | StoredAsset",
    asset: () => "Terrain | StoredAsset",
    mask: () => "Mask",
  }[parameter.kind]();
}

/** What a parameter that is left out becomes, in words. */
export function defaultOf(parameter) {
  const { automatic, defaultScaled, defaultPlace, fields } = parameter;
  if (automatic) return automatic;
  if (parameter.defaultPlaces) return "a curve across the map";
  if (defaultScaled) {
    const [[scale, factor]] = Object.entries(defaultScaled);
    return `${Number(factor.toPrecision(3))} × ${{ extent: "extent", shortSide: "shorter side", cells: "cell size" }[scale]}`;
  }
  if (defaultPlace) {
    const share = defaultPlace[0] ?? defaultPlace[1];
    const direction = defaultPlace[0] === null ? "south" : "east";
    return share === 0 ? "0" : `${share * 100}% of the way ${direction}`;
  }
  if ("default" in parameter) return JSON.stringify(parameter.default);
  return fields?.map((field) => `${field.name}: ${defaultOf(field)}`).join(", ");
}

/** With each entry's own words side by side, so that the rest repeats in long runs and compresses better. */
function literal(data) {
  const wordsFirst = (_, value) => (value?.help ? { help: "", name: "", title: undefined, ...value } : value);
  return JSON.stringify(data, wordsFirst);
}

function members(parameters) {
  const member = (parameter) => {
    const fallback = defaultOf(parameter);
    const notes = [parameter.help, parameter.unit && `In ${parameter.unit}.`, fallback && `Default: ${fallback}.`];
    const type = fallback ? `?: ${typeOf(parameter)} | null` : `: ${typeOf(parameter)}`;
    return `  /** ${notes.filter(Boolean).join(" ")} */\n  ${parameter.name}${type};`;
  };
  return parameters.map(member).join("\n");
}

export function typeScriptFor({
  operations,
  place,
  size,
  masks,
  maskChanges,
  channels,
  brush,
  map,
  style,
  mixing,
  walker,
  presets,
  landscapes,
  options,
}) {
  const each = (items, write) => items.map(write).join("\n");
  return `// Written by scripts/typings.js from the crate's declarations.

import type { Terrain } from "../terrain.js";
import type { LandscapeInfo, MaskInfo, OperationInfo, ParameterInfo, PresetInfo, StoredAsset } from "../types.js";

${each(operations, (operation) => `export interface ${interfaceOf(operation)} {\n${members(operation.parameters)}\n}`)}

export interface ParametersByOperation {
${each(operations, (operation) => `  ${operation.name}: ${interfaceOf(operation)};`)}
}

export type OperationName = keyof ParametersByOperation;

export type PresetName = ${presets.map((preset) => `"${preset.name}"`).join(" | ") || "never"};

export type LandscapeName = ${landscapes.map(({ name }) => `"${name}"`).join(" | ")};

export type MaskRule =
${each(masks, (mask) => `| {\n  /** ${mask.help} */\n  by: "${mask.name}";\n${members(mask.parameters)}\n}`)};

export interface MaskChanges {\n${members(maskChanges)}\n}

/** Weights from 0 to 1, a rule, the least or the greatest of other masks, or one minus another. */
export type Mask = Float32Array | MaskRule | (MaskChanges & ({ all: readonly Mask[] } | { any: readonly Mask[] } | { not: Mask }));

export type ChannelName = ${channels.map((name) => `"${name}"`).join(" | ")};

export interface BrushSettings {\n${members(brush)}\n}

export interface MapSettings {\n${members(map)}\n}

${each(options, ([name, parameters]) => `export interface ${name} {\n${members(parameters)}\n}`)}

export interface StyleSettings {\n${members(style)}\n}

export interface WalkerSettings {\n${members(walker)}\n}

export interface Place {\n${members(place)}\n}

export interface MixingSettings {\n${members(mixing)}\n}

export interface TerrainOptions {\n${members(size)}\n}

/** Every operation, with its parameters. */
export const operations: readonly OperationInfo[] = ${literal(operations)};
/** Every rule that a mask can be. */
export const maskRules: readonly MaskInfo[] = ${literal(masks)};
/** What any mask takes besides its own settings. */
export const maskChanges: readonly ParameterInfo[] = ${literal(maskChanges)};
export const brushParameters: readonly ParameterInfo[] = ${literal(brush)};
export const mapParameters: readonly ParameterInfo[] = ${literal(map)};
export const optionParameters: Record<${options.map(([name]) => `"${name}"`).join(" | ") || "never"}, readonly ParameterInfo[]> = ${literal(Object.fromEntries(options))};
export const styleParameters: readonly ParameterInfo[] = ${literal(style)};
export const mixingParameters: readonly ParameterInfo[] = ${literal(mixing)};
export const walkerParameters: readonly ParameterInfo[] = ${literal(walker)};
export const presets: readonly PresetInfo[] = ${literal(presets)};
/** What a region can become. */
export const landscapes: readonly LandscapeInfo[] = ${literal(landscapes)};
`;
}
