#!/usr/bin/env node
// The `terrasketch` command.

import { init } from "../library/index.js";
import { actions } from "./actions.js";
import { type Action, help, parse, type Result, UsageError } from "./flags.js";
import { flagOf, withFlags } from "./wording.js";

const EXIT = { failure: 1, usage: 2, interrupted: 130 };
const BAR_LENGTH = 30;

/** One line that rewrites itself, on a terminal only. */
function showProgress(share: number | undefined): void {
  if (!process.stderr.isTTY) return;
  const bar =
    share === undefined
      ? ""
      : `${"█".repeat(Math.round(BAR_LENGTH * share)).padEnd(BAR_LENGTH, "░")} ${Math.floor(100 * share)}%`;
  process.stderr.write(`\r\x1b[K${bar}`);
}

function explain(error: Error & { guess?: object }, action: Action | undefined): string {
  const { own = [], output = [] } = action?.flags() ?? {};
  const message = withFlags(error.message, [...own, ...output], "output");
  const guess = Object.entries(error.guess ?? {}).map(([name, value]) => `--${flagOf(name, "input")} ${value}`);
  return guess.length > 0 ? `${message}\nThe likeliest is: ${guess.join(" ")}` : message;
}

function print({ data, lines, warnings }: Result, indent?: number): void {
  showProgress(undefined);
  // A project's own text must not be able to steer the terminal.
  const plain = (line: string) => line.replace(/\p{Cc}/gu, " ");
  console.log(isJson ? JSON.stringify({ ...data, warnings }, null, indent) : lines.map(plain).join("\n"));
  for (const warning of warnings ?? []) console.error(`terrasketch: warning: ${plain(warning)}`);
}

function complain(message: string, advice = ""): void {
  const plain = message.replace(/[^\n\P{Cc}]/gu, " ");
  showProgress(undefined);
  if (isJson) console.log(JSON.stringify({ error: plain }));
  console.error(`terrasketch: ${plain}${advice}`);
}

/** As JSON, each takes one line. */
function report(outcome: Result | Error): void {
  if (outcome instanceof Error) complain(explain(outcome, action), "\nIt will try again.");
  else print(outcome);
}

function exitCodeOf(error: unknown): number {
  if (stop.signal.aborted) return EXIT.interrupted;
  return error instanceof UsageError ? EXIT.usage : EXIT.failure;
}

const words = process.argv.slice(2);
const isJson = words.includes("--json");
const stop = new AbortController();
let action: Action | undefined;
try {
  await init();
  const [name = "serve", ...rest] = words[0]?.startsWith("-") ? [undefined, ...words] : words;
  action = Object.hasOwn(actions, name) ? actions[name] : undefined;
  if (!action)
    throw new UsageError(`there is no command "${name}"; the choices are ${Object.keys(actions).join(", ")}`);
  if (words.includes("--help") || words.includes("-h")) {
    console.log(help(actions, words[0] === name ? name : undefined));
  } else {
    // The server has nothing to clean up, so Ctrl+C just ends it.
    if (name !== "serve") process.once("SIGINT", () => stop.abort());
    const given = parse(action, rest as string[]);
    if (given.own.watch) process.once("SIGTERM", () => stop.abort());
    const result = await action.run(given, { signal: stop.signal, onProgress: showProgress }, report);
    if (result) print(result, 2);
    showProgress(undefined);
  }
} catch (error) {
  const message = stop.signal.aborted ? "interrupted" : explain(error as Error, action);
  complain(message, error instanceof UsageError ? "\nSee terrasketch --help." : "");
  process.exitCode = exitCodeOf(error);
}
