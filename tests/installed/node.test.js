// The packed package, as Node programs, TypeScript and the command line use it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { decode } from "fast-png";
import { root } from "../../scripts/shell.js";
import { copyBuild, env, installHost, npm } from "./host.js";

const host = installHost();
after(() => host.remove());

const inHost = (...names) => join(host.folder, ...names);
const tool = (path, ...words) => host.node(join(root, "node_modules", path), ...words);
const command = (...words) => host.node(host.command, ...words);

test("the example's tiles join, and its repeating map repeats", () => {
  assert.equal(host.node("seamless-tiles.js").stderr, "");
  const read = (name) => decode(readFileSync(inHost("tiles", name))).data;
  const column = (data, at) => Array.from(data.filter((_, cell) => cell % 257 === at));
  const [middle, east, south, repeating] = ["land_x1_y1.png", "land_x2_y1.png", "land_x1_y2.png", "repeating.png"].map(
    read,
  );
  assert.ok(new Set(column(middle, 256)).size > 200);
  assert.deepEqual([column(middle, 256), middle.slice(-257)], [column(east, 0), south.slice(0, 257)]);
  assert.deepEqual([column(repeating, 256), repeating.slice(-257)], [column(repeating, 0), repeating.slice(0, 257)]);
});

test("a strict host compiles, as does the docs' TypeScript, and a misspelt parameter does not", () => {
  for (const page of ["embedding", "three", "extending"]) {
    const samples = [...readFileSync(join(root, "docs", `${page}.md`), "utf8").matchAll(/```ts\n(.*?)```/gs)];
    assert.ok(samples.length > 1);
    writeFileSync(inHost(`${page}.ts`), samples.map(([, code]) => code).join("\n"));
  }
  writeFileSync(
    inHost("bad.ts"),
    'import { Terrain } from "terrasketch";\nnew Terrain({ width: 9, height: 9 }).noise({ sead: 1 });\n',
  );
  const { stdout } = tool(
    "typescript/bin/tsc",
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--lib",
    "es2022",
    "embedding.ts",
    "three.ts",
    "extending.ts",
    "bad.ts",
  );
  assert.match(stdout, /^bad\.ts\(2,\d+\): error TS2353: [^\n]*'sead'[^\n]*\n$/);
});

test("publint and Are the Types Wrong find nothing", () => {
  const linted = tool("publint/src/cli.js", "run", host.tarball, "--strict");
  assert.match(linted.stdout, /All good/);
  const typed = tool(
    "@arethetypeswrong/cli/dist/index.js",
    host.tarball,
    "--profile",
    "esm-only",
    "--no-definitely-typed",
  );
  assert.equal(typed.status, 0, typed.stdout);
});

test("npm refuses to pack a release in which the plain engine stands in for the threaded one", () => {
  const source = inHost("unthreaded");
  copyBuild(source);
  const engine = (name) => join(source, "dist", "package", "core", "generated", `${name}_bg.wasm`);
  cpSync(engine("terrasketch"), engine("threaded"));
  const { status, stderr } = npm(source, "pack");
  assert.notEqual(status, 0);
  assert.match(stderr, /A release needs the threaded engine/);
  assert.ok(!readdirSync(source).some((name) => name.endsWith(".tgz")));
  assert.equal(npm(source, "run", "prepare").status, 0, "a checkout may go without it");
});

test("npm finds the command by its name", () => {
  assert.match(npm(host.folder, "exec", "--offline", "--", "terrasketch", "--help").stdout, /terrasketch generate/);
});

test("the command generates, describes and exports, and never overwrites unasked", () => {
  const generate = (...more) =>
    command("generate", "--preset", "island", "--seed", "7", "--size", "129", "--out", "made", ...more);
  const { files, settings } = JSON.parse(generate("--json").stdout);
  assert.deepEqual(
    files,
    ["heightmap.png", "settings.json", "island.terrasketch"].map((name) => join("made", name)),
  );
  assert.equal(decode(readFileSync(inHost(files[0]))).width, 129);

  rmSync(inHost(files[0]));
  writeFileSync(inHost(files[1]), "mine");
  const refused = generate();
  assert.deepEqual(
    [refused.status, readFileSync(inHost(files[1]), "utf8"), existsSync(inHost(files[0]))],
    [1, "mine", false],
  );
  assert.match(refused.stderr, /settings.json is already there/);
  assert.equal(generate("--force").status, 0);

  assert.match(command("info", files[2]).stdout, /1025 × 1025 samples.*Layer: Erosion \(rivers\)/s);
  const placed = [
    "--input-min",
    String(settings.min),
    "--input-max",
    String(settings.max),
    "--input-cell-size",
    "62.5",
  ];
  const { min, max, extent } = JSON.parse(command("info", files[0], ...placed, "--json").stdout);
  assert.deepEqual([min, max, extent].map(Math.round), [settings.min, settings.max, 8000].map(Math.round));
  for (const [index, input] of [[files[2]], [files[0], ...placed]].entries()) {
    assert.match(
      command("export", ...input, "--target", "unreal", "--size", "127", "--no-maps", "--out", `unreal${index}`).stdout,
      /Scale/,
    );
    assert.equal(
      decode(
        readFileSync(
          inHost(
            `unreal${index}`,
            readdirSync(inHost(`unreal${index}`)).find((name) => name.startsWith("height")),
          ),
        ),
      ).width,
      127,
    );
  }
});

test("the command explains itself, and its exit code tells misuse from failure", () => {
  writeFileSync(
    inHost("odd.raw"),
    Buffer.from(Uint16Array.from({ length: 70 * 41 }, (_, cell) => 500 * (cell % 70) + 7 * cell).buffer),
  );
  for (const [words, status, text] of [
    ["--help", 0, /terrasketch generate.*terrasketch export.*terrasketch info/s],
    ["export --help", 0, /--max-error N.*--no-instancing.*--input-byte-order/s],
    ["erode", 2, /no command "erode"/],
    ["generate --sead 1", 2, /no option --sead/],
    ["generate --seed x --out o", 2, /--seed must be a number, but is "x"/],
    ["generate --out --force", 2, /--out needs a value/],
    ["generate", 2, /--out/],
    ["info", 2, /name a project or a heightmap/],
    ["info missing.png --json", 1, /^{"error":"cannot read missing.png: there is no such file"}/],
    ["info package.json", 1, /cannot read package.json/],
    ["info odd.raw", 1, /The likeliest is: .*--input-width 70/],
    ["generate --size 70000 --out o", 1, /size must be/],
  ]) {
    const result = command(...words.split(" "));
    assert.deepEqual(
      [result.status, text.test(result.stdout + result.stderr)],
      [status, true],
      `${words}: ${result.stderr}`,
    );
  }
});

test("the command serves the studio, and nothing outside it", async () => {
  const server = spawn(process.execPath, [host.command, "--port", "0"], { env });
  const ended = once(server, "exit");
  try {
    const address = String(await once(server.stdout, "data")).match(/http\S+/)[0];
    const page = await fetch(address);
    assert.deepEqual(
      [(await page.text()).includes("<terrain-studio"), page.headers.get("cross-origin-embedder-policy")],
      [true, "require-corp"],
    );
    assert.equal((await fetch(`${address}..%2f..%2fpackage.json`)).status, 404);
    assert.match(command("--port", new URL(address).port).stderr, /is in use/);
  } finally {
    server.kill();
    await ended;
  }
});
