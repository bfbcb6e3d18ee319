// The reference page's text, from the registry.

import { maskRules, operations } from "terrasketch";
import { defaultOf } from "../typings.js";

const CATEGORIES = { generate: "Generate", filter: "Filter", shape: "Shape", erode: "Erode", landform: "Landforms" };
const SHARED = ["blend", "strength", "mask"];
const SHARED_BY_RULES = ["invert", "grow", "blur"];
const RANGE = ["min", "max", "softness"];

const number = (value) =>
  Math.abs(value) >= 1e6 && value % 1e6 === 0 ? value.toExponential().replace("+", "") : String(value);

function allowed(parameter) {
  const { kind, min, max, unit, integer, options, fields, count } = parameter;
  const range = () => `${integer ? "whole, " : ""}${number(min)} to ${number(max)} ${unit}`.trim();
  const point = () => `\`{ ${fields.map(({ name }) => name).join(", ")} }\``;
  const length = () => [...new Set(count)].join(" to ");
  return {
    number: range,
    numbers: () => `a list of ${length()}, each ${range()}`,
    text: () => "text",
    flag: () => "true or false",
    choice: () => options.map((option) => `\`${option}\``).join(", "),
    point: () => `${point()} in m`,
    points: () => `a list of ${length()} ${point()} in m`,
    curve: () => `a list of ${length()} ${point()}, each 0 to 1`,
    asset: () => "a `Terrain`",
    mask: () => "a `Float32Array` of 0 to 1, or [a rule](#masks)",
  }[kind]();
}

function table(parameters) {
  const row = (parameter) =>
    `| \`${parameter.name}\` | ${allowed(parameter)} | ${defaultOf(parameter) ?? "required"} | ${parameter.help} |`;
  return ["| Parameter | Allowed | Default | Meaning |", "|---|---|---|---|", ...parameters.map(row)].join("\n");
}

function section({ name, help, source, countsCells, parameters }) {
  const notes = [help, countsCells && "It counts cells.", source && `Source: ${source}.`];
  return `### ${name}

${notes.filter(Boolean).join(" ")}

![Before and after ${name}](pictures/operations/${name}.png)

${table(parameters.filter((parameter) => !SHARED.includes(parameter.name)))}`;
}

/** A rule by a range has one only if it takes more than the range. */
function ruleSection({ name, help, parameters }, isRange) {
  const shared = [...SHARED_BY_RULES, ...(isRange ? RANGE : [])];
  const own = parameters.filter((parameter) => !shared.includes(parameter.name));
  if (own.length === 0) return isRange ? [] : `### By ${name}\n\n${help}`;
  return `### By ${name}\n\n${isRange ? "As above, and:" : help}\n\n${table(own)}`;
}

export function reference() {
  const members = (category) => operations.filter((operation) => operation.category === category);
  const categories = Object.entries(CATEGORIES);
  const rangeRules = maskRules.filter(({ parameters }) => parameters[0].name === "min");
  const { parameters: ofHeight } = rangeRules[0];
  const unitless = ofHeight.filter(({ name }) => RANGE.includes(name)).map((parameter) => ({ ...parameter, unit: "" }));
  return `<!-- Written by \`npm run docs\` from the declarations in crate/land/src/operations. -->

# Operations

Each is a method of \`Terrain\`, and can be a layer of a \`Project\`. The pictures show a hillshade before and after,
with the defaults. The extent is the map's longer side in metres.

${categories
  .map(
    ([category, title]) =>
      `- **${title}:** ${members(category)
        .map(({ name }) => `[${name}](#${name.toLowerCase()})`)
        .join(", ")}`,
  )
  .join("\n")}

An operation that counts cells gives another result at another cell size. As a layer it keeps to the cell size that
it was added at, and its change is resampled.

## Shared parameters

The result is \`old + (new − old) × strength × mask\`. Only generators take \`blend\`.

${table(members("generate")[0].parameters.filter(({ name }) => SHARED.includes(name)))}

${categories.map(([category, title]) => [`## ${title}`, ...members(category).map(section)].join("\n\n")).join("\n\n")}

## Masks

A rule is an object such as \`{ by: "slope", min: 30, softness: 5 }\`. [Masks](masks.md) tells how rules combine, and
which land each reads. Every rule takes these:

${table(ofHeight.filter(({ name }) => SHARED_BY_RULES.includes(name)))}

### By a range

| \`by\` | Unit | Meaning |
|---|---|---|
${rangeRules.map(({ name, help, parameters }) => `| \`${name}\` | ${parameters[0].unit} | ${help} |`).join("\n")}

${table(unitless)}

${maskRules.flatMap((rule) => ruleSection(rule, rangeRules.includes(rule))).join("\n\n")}
`;
}
