// Puts the library's messages, which name parameters as code does, into the words on screen.

import { optionParameters } from "../../core/generated/declared.js";
import {
  brushParameters,
  mapParameters,
  maskRules,
  mixingParameters,
  operations,
  type ParameterInfo,
  type Project,
  walkerParameters,
} from "../../library/index.js";
import { allLayers } from "./layer-tree.js";

/** What a form calls its parameters, where that is not their declared title. */
export type Titles = Readonly<Record<string, string>>;

const DECLARED: readonly ParameterInfo[] = [
  ...[...operations, ...maskRules].flatMap(({ parameters }) => parameters),
  ...Object.values(optionParameters).flat(),
  ...brushParameters,
  ...mapParameters,
  ...mixingParameters,
  ...walkerParameters,
];

const TITLES = new Map([
  ...[...operations, ...DECLARED].map(({ name, title }) => [name, title] as const),
  ["cellSize", "the distance between samples"],
  ["maxError", "Greatest error"],
  ["maxTriangles", "Most triangles"],
]);

/** The fields of a point, as the heads of their columns have them. */
const AXES: Titles = { x: "east", y: "south", elevation: "height" };

/** Phrases that were written for a program's author, and what they mean to a user. */
const REPHRASED: [RegExp, string][] = [
  [/\bid must be that of a visible layer.*/, "that layer is hidden, or is no longer there"],
  [/\bid must be that of one of the project's (layer|marker)s.*/, "that $1 is no longer there"],
  [/\bid must be (that of .*), but is .*/, "the layer must be $1"],
  [/\bin samples: (width|height) must be/, "the map's $1 in samples must be"],
  [/(?<!the height at .*), but is (NaN|missing)$/, ""],
  [/: save a file instead$/, ""],
  [
    /\bthe map, for mode "rotate4", must be square, but is (.*)/,
    "quarter turns need a square map, not one of $1 samples. Crop or extend it to a square, or choose another symmetry",
  ],
  [
    /^(?:the )?mask ".*": only objects and holes can follow a material or the woods/,
    "a named mask cannot follow a material or the woods, as layers and materials can use it too",
  ],
  [/\bthan from\b/, "than From"],
  [/\bflip (?=turns|can say)/, "“South row first” "],
  [/[;.] [Gg]ive (?:entry|band|numbers|encoding|[a-z]+[A-Z]\w*)(?:, such as .*)?$/, ""],
];

/** The user's own words at the start of a message, which stay as they are. */
const OWN_WORDS = /^(cannot read .*?: |(?:layer|tool) ".*?": |“.*”)?(.*)$/s;
/** A name is known by its humps, or by where it stands: before a colon, before "must be", or before its value. */
const NAME = /\b[a-z]+[A-Z]\w*|(?<=^|: )[a-z]+(?=: | must be )|(?<=\b(?:most|least|above|below) )[a-z]+(?= \()/g;
const FIGURES = 6;

export function capitalized(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** A choice as its dropdown has it. */
export function optionTitle(option: unknown): string {
  return capitalized(String(option).replace(/(?<=[a-z])[A-Z\d]/g, " $&"));
}

/** Help is written for the reference, which marks names as code. */
export function plainText(help: string): string {
  return help.replace(/`(.*?)`/g, (_, name) => TITLES.get(name) ?? optionTitle(name));
}

/** An error, a warning or a note of the library's, as the user should read it. */
export function worded(message: string, titles: Titles = {}): string {
  const [, own = "", rest = ""] = message.match(OWN_WORDS) ?? [];
  const hosted = operations.find(({ name, isHosted }) => isHosted && rest.startsWith(`${name}: `));
  const hostedTitle = (name: string) =>
    hosted && [hosted, ...hosted.parameters].find((own) => own.name === name)?.title;
  const titleOf = (name: string) =>
    (Object.hasOwn(titles, name) ? titles[name] : (hostedTitle(name) ?? TITLES.get(name))) ?? name;
  const text = REPHRASED.reduce((text, [pattern, meaning]) => text.replace(pattern, meaning), rest)
    .replace(/\bpoints\[(\d+)\]/g, (_, index) => `Point ${Number(index) + 1}`)
    .replace(/\b([a-z]\w*)\[(\d+)\]/g, (_, name, index) => `number ${Number(index) + 1} of ${titleOf(name)}`)
    .replace(/(\w+)\.(x|y|elevation)(?= must be )/, (_, point, axis) => `${titleOf(point)} ${AXES[axis]}`)
    .replace(/\bmode "(\w+)"/, (_, option) => `Mode “${optionTitle(option)}”`)
    .replace(/(?<=grade of )\d+(\.\d+)?/gi, (grade) => `${Number((100 * Number(grade)).toPrecision(FIGURES))}%`)
    .replace(NAME, titleOf)
    .replace(/\d+\.\d{7,}/g, (number) => String(Number(Number(number).toPrecision(FIGURES))));
  // A layer is often named after its operation.
  const name = own.match(/"(.*)": $/s)?.[1];
  return capitalized(own + (name && text.startsWith(`${name}: `) ? text.slice(name.length + 2) : text));
}

/** One of a project's warnings, after the name of its layer. */
export function namedWarning(project: Project, { layer, message }: Project["warnings"][number]): string {
  return `${allLayers(project).find(({ id }) => id === layer)?.name ?? "Note"}: ${worded(message)}`;
}
