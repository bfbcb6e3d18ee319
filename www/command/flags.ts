// Reads the command line, and writes its help. The engine's own options become flags by their declarations.

import { parseArgs } from "node:util";
import type { TaskOptions } from "../library/index.js";
import { flagOf, withFlags } from "./wording.js";

const FLAG_COLUMNS = 26;

export class UsageError extends Error {}

export interface Flag {
  name: string;
  kind: string;
  help: string;
  options?: readonly unknown[];
  default?: unknown;
}

/** Those of `input` begin with `--input-`. */
type Groups<Each> = Record<"own" | "input" | "output", Each>;

export type Given = Groups<Record<string, unknown>> & { inputs: string[] };

export interface Result {
  /** What `--json` prints. */
  data: object;
  lines: string[];
  /** From any action that builds. */
  warnings?: string[];
}

export type Report = (outcome: Result | Error) => void;

export interface Action {
  usage: string;
  help: string;
  takesInput: boolean;
  flags(): Partial<Groups<readonly Flag[]>>;
  /** One that goes on until it is stopped gives no result, and `report`s each outcome as it comes. */
  run(given: Given, task: TaskOptions, report: Report): Promise<Result | undefined>;
}

function flagsOf(action: Action): (Flag & { group: keyof Groups<unknown>; flag: string })[] {
  const { own = [], ...others } = action.flags();
  const groups = { own: [...own, { name: "json", kind: "flag", help: "Prints the result as JSON." }], ...others };
  return Object.entries(groups).flatMap(([group, flags]) =>
    flags.map((flag) => ({ ...flag, group: group as keyof Groups<unknown>, flag: flagOf(flag.name, group) })),
  );
}

/** JSON, or the name of one of the project's masks. */
function parsedMask(flag: string, text: string): unknown {
  if (!text.trimStart().startsWith("{")) return { by: "mask", name: text };
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`--${flag} must be a mask's name or JSON: ${(error as Error).message}`);
  }
}

function parsed({ kind, options, flag }: Flag & { flag: string }, text: string): unknown {
  const number = (word: string) => {
    if (word.trim() === "" || !Number.isFinite(Number(word)))
      throw new UsageError(`--${flag} must be a number, but is "${text}"`);
    return Number(word);
  };
  const option = options?.find((option) => String(option) === text);
  if (options && option === undefined)
    throw new UsageError(`--${flag} must be one of ${options.join(", ")}, but is "${text}"`);
  if (option !== undefined) return option;
  if (kind === "mask") return parsedMask(flag, text);
  if (kind === "numbers") return text.split(",").map(number);
  return kind === "number" ? number(text) : text;
}

export function parse(action: Action, words: string[]): Given {
  const flags = flagsOf(action);
  const given: Given = { own: {}, input: {}, output: {}, inputs: [] };
  const options = Object.fromEntries(
    flags.map(({ flag, kind }) => [flag, { type: kind === "flag" ? "boolean" : "string" } as const]),
  );
  // Not strict, as that takes a negative height for a forgotten value.
  for (const token of parseArgs({ args: words, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "positional") given.inputs.push(token.value);
    if (token.kind !== "option") continue;
    const flag = flags.find(
      ({ flag, kind }) => token.name === flag || (kind === "flag" && token.name === `no-${flag}`),
    );
    if (!flag) throw new UsageError(`there is no option ${token.rawName} here`);
    if (flag.kind === "flag" && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value`);
    const lacksValue = token.value === undefined || token.value.startsWith("--");
    if (flag.kind !== "flag" && lacksValue) throw new UsageError(`${token.rawName} needs a value`);
    given[flag.group][flag.name] = token.value === undefined ? token.name === flag.flag : parsed(flag, token.value);
  }
  if (action.takesInput !== given.inputs.length > 0) {
    throw new UsageError(
      action.takesInput ? "name a project or a heightmap to read" : `"${given.inputs[0]}" was not expected`,
    );
  }
  return given;
}

/** For one action, or with no name for all. */
export function help(actions: Record<string, Action>, name?: string): string {
  const action = name && actions[name];
  if (!action) {
    const usages = Object.values(actions).map(({ usage, help }) => `  terrasketch ${usage}\n      ${help}`);
    return ["Usage:", ...usages, "", "Add --help to a command for its options."].join("\n");
  }
  const line = ({ flag, kind, help, options, group, default: usual }: ReturnType<typeof flagsOf>[number]) => {
    const text = withFlags(help, action.flags()[group] ?? [], group).replaceAll("`", "");
    const value = { flag: "", number: " N", numbers: " N,N", mask: " NAME|JSON" }[kind] ?? " TEXT";
    const choices = options ? ` One of ${options.join(", ")}.` : "";
    const opposite = usual === true ? ` It is on unless you give --no-${flag}.` : "";
    return `  --${(flag + value).padEnd(FLAG_COLUMNS)}${text}${choices}${opposite}`;
  };
  return [`Usage: terrasketch ${action.usage}`, "", action.help, "", ...flagsOf(action).map(line)].join("\n");
}
