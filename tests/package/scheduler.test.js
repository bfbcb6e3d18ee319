// The scheduler, against a worker that does nothing until it is told to.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { Scheduler } from "../../dist/package/worker/scheduler.js";

function fakeProject({ hasSurface = true } = {}) {
  const project = { edits: 1, slowEdits: 1, shown: 0, jobs: [] };
  const job = (kind, { signal, onProgress }) =>
    new Promise((resolve, reject) => {
      const { edits } = project;
      const finish = () => {
        if (kind === "build") project.shown = edits;
        resolve();
      };
      signal.addEventListener("abort", () => reject(signal.reason));
      project.jobs.push({ kind, signal, onProgress, finish, fail: reject });
    });
  project.scheduler = new Scheduler({
    isCurrent: () => project.shown === project.edits,
    hasSurface: () => hasSurface,
    slowKey: () => project.slowEdits,
    build: (options) => job("build", options),
    preview: (options) => job("preview", options),
  });
  project.edit = ({ isSlow = true } = {}) => {
    project.edits++;
    if (isSlow) project.slowEdits++;
    project.scheduler.noteEdit();
  };
  project.log = () => project.jobs.map(({ kind, signal }) => (signal.aborted ? `(${kind})` : kind));
  return project;
}

test("requests in a row share one build, hear its progress, and resolve together", async () => {
  const { scheduler, jobs, log } = fakeProject();
  const heard = [];
  const requests = ["host", "studio"].map((name) =>
    scheduler.request({ onProgress: (share) => heard.push(name, share) }),
  );
  assert.equal(scheduler.state, "queued");
  await turn();
  assert.deepEqual([scheduler.state, log()], ["building", ["build"]]);
  jobs[0].onProgress(0.5);
  jobs[0].finish();
  await Promise.all(requests);
  assert.deepEqual([scheduler.state, heard, jobs.length], ["idle", ["host", 0.5, "studio", 0.5], 1]);
});

test("a preview starts at once with nothing on show, and otherwise only if the build takes a while", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const projects = [false, true].map((hasSurface) => fakeProject({ hasSurface }));
  for (const { scheduler } of projects) scheduler.request();
  await turn();
  assert.deepEqual([projects[0].log(), projects[1].log()], [["preview", "build"], ["build"]]);
  context.mock.timers.tick(50);
  assert.deepEqual(projects[1].log(), ["build", "preview"]);
});

test("a slow edit stops the build, shows its preview, and then builds the newest edit once", async () => {
  const project = fakeProject();
  const { scheduler, jobs } = project;
  const requests = [scheduler.request()];
  await turn();
  for (let edit = 0; edit < 3; edit++) {
    project.edit();
    requests.push(scheduler.request());
  }
  assert.deepEqual([scheduler.state, project.log()], ["previewing", ["(build)", "preview"]]);
  jobs[1].finish();
  await turn();
  jobs[2].finish();
  await Promise.all(requests);
  assert.deepEqual([project.shown, jobs.length], [4, 3]);
});

test("a quick edit lets the build finish", async () => {
  const project = fakeProject();
  project.scheduler.request();
  await turn();
  project.edit({ isSlow: false });
  const request = project.scheduler.request();
  assert.deepEqual(project.log(), ["build"]);
  for (const index of [0, 1]) {
    project.jobs[index].finish();
    await turn();
  }
  await request;
  assert.equal(project.shown, 2);
});

test("an abort ends its own request, and the build only when it was the last", async () => {
  const { scheduler, log } = fakeProject();
  const stops = [new AbortController(), new AbortController()];
  const requests = stops.map(({ signal }) => scheduler.request({ signal }));
  await turn();
  for (const [index, expected] of [
    ["building", ["build"]],
    ["stalled", ["(build)"]],
  ].entries()) {
    stops[index].abort();
    await assert.rejects(requests[index], { name: "AbortError" });
    assert.deepEqual([scheduler.state, log()], expected);
  }
});

test("cancelling or a failure rejects every request, and nothing starts again unasked", async () => {
  for (const stop of [({ scheduler }, error) => scheduler.cancel(error), ({ jobs }, error) => jobs[0].fail(error)]) {
    const project = fakeProject();
    const requests = [project.scheduler.request(), project.scheduler.request()];
    await turn();
    stop(project, new Error("no more"));
    await Promise.all(requests.map((request) => assert.rejects(request, /no more/)));
    await turn();
    assert.deepEqual([project.scheduler.state, project.log()], ["stalled", ["(build)"]]);
    project.edit();
    assert.equal(project.scheduler.state, "idle");
  }
});
