// The reference page's text, from the registry.

import { maskRules, operations } from "terrasketch";
import { defaultOf } from "../typings.js";

const CATEGORIES = { generate: "Generate", filter: "Filter", shape: "Shape", erode: "Erode" };
const SHARED = ["blend", "strength", "mask"];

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

export function reference() {
  const members = (category) => operations.filter((operation) => operation.category === category);
  const categories = Object.entries(CATEGORIES);
  const [rangeRules, otherRules] = [true, false].map((isRange) =>
    maskRules.filter(({ parameters }) => (parameters[0].name === "min") === isRange),
  );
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

A rule is an object such as \`{ by: "slope", min: 30, softness: 5 }\`. It reads the terrain as it is before the operation.
Masks combine: \`{ all: [a, b] }\` is the least of its parts, \`{ any: [a, b] }\` the greatest, and \`{ not: a }\` one minus its part.

### By a range

| \`by\` | Unit | Meaning |
|---|---|---|
${rangeRules.map(({ name, help, parameters }) => `| \`${name}\` | ${parameters[0].unit} | ${help} |`).join("\n")}

${table(rangeRules[0].parameters.map((parameter) => ({ ...parameter, unit: "" })))}

${otherRules.map(({ name, help, parameters }) => `### By ${name}\n\n${help}\n\n${table(parameters)}`).join("\n\n")}
`;
}
