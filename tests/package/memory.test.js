import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

/** Runs in a process whose wasm memories end at 96 MiB. */
async function exhaust() {
  const { init, Project, Terrain } = await import("terrasketch");
  await init();
  const project = Project.fromPreset("island", { size: 129 });
  const before = project.save();
  const outcomes = [];
  const attempt = async (work) => outcomes.push(await (async () => work())().then(() => "done", String));
  // The first fails at its first grid, and the second part-way through erosion.
  for (const size of [8193, 2049]) {
    project.update({ size });
    await attempt(() => project.build());
    await attempt(() => project.refresh());
    await attempt(() => project.exportAsync("glb"));
    await attempt(() => project.bakeLayer(project.layers.at(-1).id));
    const kept = Project.open(project.save());
    outcomes.push(kept.size === size || "the file differs");
    kept.dispose();
    project.undo();
  }
  await attempt(() => new Terrain({ width: 8193, height: 8193 }));
  await project.refresh();
  console.log(JSON.stringify({ outcomes, isIntact: Buffer.from(project.save()).equals(before) }));
}

test("when memory runs out there is a clear error, and the project is intact and can be saved", () => {
  const flags = ["--wasm-max-mem-pages=1536", "--input-type=module", "--eval", `await (${exhaust})()`];
  const { outcomes, isIntact } = JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8" }));
  const unclear = outcomes.filter((outcome) => outcome !== true && !/^Error: .*not enough memory/.test(outcome));
  assert.deepEqual([unclear, outcomes.length, isIntact], [[], 11, true]);
});

/** Prints how many workers are left after exports that are never disposed of, and after those are collected. */
async function dropProjects() {
  const { init, Project } = await import("terrasketch");
  const { setTimeout } = await import("node:timers/promises");
  await init();
  let workers = 0;
  process.on("worker", (worker) => {
    workers++;
    worker.on("exit", () => workers--);
  });
  const workersOnce = async (most) => {
    for (let tries = 0; workers > most && tries < 500; tries++) await setTimeout(20).then(globalThis.gc);
    return workers;
  };
  const projects = Array.from({ length: 6 }, () => Project.fromPreset("hills", { size: 17 }));
  for (const index of projects.keys()) await projects[index].exportAsync("r16");
  const whileHeld = await workersOnce(2);
  const { width } = await projects[0].buildAsync();
  projects.length = 0;
  console.log(JSON.stringify([whileHeld, width, await workersOnce(0)]));
}

test("projects that are set aside or dropped do not keep their workers", () => {
  const flags = ["--expose-gc", "--input-type=module", "--eval", `await (${dropProjects})()`];
  assert.deepEqual(JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8" })), [2, 17, 0]);
});

test("no call into the engine has a reference as its only result, which can abort Node 20", () => {
  const types = readFileSync(new URL("../../dist/package/core/generated/terrasketch.d.ts", import.meta.url), "utf8");
  const results = [...types.matchAll(/readonly (\w+): \(.*\) => (.*);/g)];
  assert.ok(results.length > 50);
  assert.deepEqual(
    results.filter(([, , result]) => result === "any").map(([, name]) => name),
    [],
  );
});
