// Runs programs from the repository's root. Nothing in scripts may load an npm package before `setUp` has run.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export function say(message) {
  console.error(`\n▶ ${message}`);
}

export function fail(message) {
  console.error(`\n✖ ${message}`);
  process.exit(1);
}

/** Whether the program ran and succeeded. */
export function attempt(program, ...words) {
  return spawnSync(program, words, { cwd: root, stdio: "inherit" }).status === 0;
}

export function run(program, ...words) {
  if (!attempt(program, ...words)) fail(`Failed: ${program} ${words.join(" ")}`);
}

/** What the program prints, or undefined if it is missing or fails. */
export function output(program, ...words) {
  const result = spawnSync(program, words, { cwd: root, encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

const running = new Set();
process.once("exit", () => {
  for (const child of running) child.kill();
});

/** Like `attempt`, while other work goes on. What it prints is held back until it ends, so that it stays in one piece. */
export async function attemptAlongside([program, ...words], variables = {}) {
  const env = { ...process.env, ...variables };
  const child = spawn(program, words, { cwd: root, env, stdio: ["ignore", "pipe", "pipe"] });
  const printed = [];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => printed.push(chunk));
  running.add(child);
  const [status] = await once(child, "close");
  running.delete(child);
  // A pipe takes it a part at a time, and an exit would drop the rest.
  await new Promise((resolve) => process.stderr.write(Buffer.concat(printed), resolve));
  return status === 0;
}

export async function runAlongside(title, command, variables) {
  say(title);
  if (!(await attemptAlongside(command, variables))) fail(`Failed: ${command.join(" ")}`);
}

/** The command for a script in node_modules. It names this Node, and so needs no shell on any system. */
export function packageCommand(script, ...words) {
  return [process.execPath, join(root, "node_modules", script), ...words];
}

/** The command for npm, which on Windows is otherwise a batch file that only a shell can run. */
export function npmCommand(...words) {
  const besideNode = join(dirname(process.execPath), "node_modules", "npm", "bin", "npm-cli.js");
  const script = process.env.npm_execpath ?? (process.platform === "win32" ? besideNode : undefined);
  return script ? [process.execPath, script, ...words] : ["npm", ...words];
}

export function putFirstOnPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
