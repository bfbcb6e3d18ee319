// The scripts that set up a checkout.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { hasPackages } from "../../scripts/packages.js";
import { root } from "../../scripts/shell.js";

test("what npm has installed is not installed again, until the lock file changes", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "terrasketch-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const copy = (name) => cpSync(join(root, name), join(folder, name));
  copy("package-lock.json");
  assert.equal(hasPackages(folder), false);
  copy("node_modules/.package-lock.json");
  assert.equal(hasPackages(folder), true);

  const lockFile = join(folder, "package-lock.json");
  const lock = JSON.parse(readFileSync(lockFile, "utf8"));
  lock.packages["node_modules/lit"].version = "99.0.0";
  writeFileSync(lockFile, JSON.stringify(lock));
  assert.equal(hasPackages(folder), false);
});
