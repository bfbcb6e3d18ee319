// Finds or installs the npm packages.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { npmCommand, root, run, say } from "./shell.js";

function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, "utf8")).packages : {};
}

/** Whether npm's own record of what it installed in `folder` holds all that the lock file asks for. */
export function hasPackages(folder) {
  const installed = packagesIn(join(folder, "node_modules", ".package-lock.json"));
  const locked = Object.entries(packagesIn(join(folder, "package-lock.json")));
  // The optional ones are for one system each.
  const needed = locked.filter(([path, { optional }]) => path !== "" && !optional);
  return needed.every(([path, { version }]) => installed[path]?.version === version);
}

export function setUpPackages() {
  if (hasPackages(root)) return;
  say("Installing the npm packages");
  run(...npmCommand("ci", "--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"));
}
