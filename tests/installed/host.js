// An empty folder outside the checkout, with the packed package installed in it and no Rust on PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { npmCommand, root } from "../../scripts/shell.js";

const BUILD_STEP = "node scripts/build.js && ";
const PACKED = ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "dist/package", "dist/site"];
/** Windows lets go of a file a moment after the program that had it open has ended. */
const REMOVAL_RETRIES = 5;

const hasRust = (folder) => ["cargo", "cargo.exe"].some((name) => existsSync(join(folder, name)));
const withoutRust = process.env.PATH.split(delimiter).filter((folder) => !hasRust(folder));
export const env = { ...process.env, PATH: withoutRust.join(delimiter) };

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export function npm(folder, ...words) {
  const [program, ...rest] = npmCommand(...words);
  return spawnSync(program, rest, { cwd: folder, encoding: "utf8" });
}

/** A copy of what was built, which npm packs as it would the checkout, but without building it all again. */
export function copyBuild(folder) {
  for (const name of [...PACKED, "scripts"]) cpSync(join(root, name), join(folder, name), { recursive: true });
  const manifest = readJson(root, "package.json");
  assert.ok(manifest.scripts.prepare.startsWith(BUILD_STEP));
  manifest.scripts.prepare = manifest.scripts.prepare.slice(BUILD_STEP.length);
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
}

/** Gives the tarball's path. */
function packInto(folder) {
  const source = join(folder, "source");
  copyBuild(source);
  const { status, stderr } = npm(source, "pack", "--pack-destination", folder);
  assert.equal(status, 0, stderr);
  rmSync(source, { recursive: true });
  const { name, version } = readJson(root, "package.json");
  return join(folder, `${name}-${version}.tgz`);
}

export function installHost() {
  // The temporary folder is behind a link on macOS and has a short name on Windows, and bundlers go by the real path.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "terrasketch-host-")));
  const tarball = packInto(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", dependencies: {} }));
  const [program, ...words] = npmCommand("install", tarball, "--prefer-offline", "--no-audit", "--no-fund");
  const { status, stderr } = spawnSync(program, words, { cwd: folder, env, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  assert.ok(!existsSync(join(folder, "node_modules", "three")), "three.js is for the host to install");
  mkdirSync(join(folder, "node_modules", "@types"), { recursive: true });
  for (const name of ["three", "@types/three"])
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name), "junction");
  cpSync(join(root, "www", "examples"), folder, { recursive: true });
  const installed = join(folder, "node_modules", "terrasketch");
  return {
    folder,
    tarball,
    /** The command's script. What npm puts in `.bin` is a link to it on some systems, and a batch file on others. */
    command: join(installed, readJson(installed, "package.json").bin.terrasketch),
    node: (...words) => spawnSync(process.execPath, words, { cwd: folder, env, encoding: "utf8" }),
    remove: () => rmSync(folder, { recursive: true, maxRetries: REMOVAL_RETRIES }),
  };
}
