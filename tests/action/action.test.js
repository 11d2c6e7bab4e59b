// NODEQUAKE_BIN is the path of a nodequake binary that carries the page.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { BOT, startGitHub } from "./github.js";
import { ACTION, ARTIFACT_URL, BINARY, ROOT, runAction, temporaryFolder } from "./runner.js";

const plan = (name) => `tests/plans/${name}/plan.json`;
const ROLL = { plans: plan("image-type") };
const MARKER = "<!-- nodequake:default -->\n";
const VIEWER = "https://example.com/viewer/";

function script(folder, name, body) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(folder, name);
}

/** A plan of many deletions whose names do not compress. */
function largePlan(t, size) {
  const entry = (_, index) => ({
    address: `google_container_node_pool.p${createHash("sha256").update(String(index)).digest("hex")}`,
    change: { actions: ["delete"], before: { name: `pool-${index}` } },
  });
  const file = join(temporaryFolder(t), "large plan.json");
  writeFileSync(file, JSON.stringify({ format_version: "1.2", resource_changes: Array.from({ length: size }, entry) }));
  return file;
}

test("the first run posts a comment, writes the summary, uploads the report and sets the outputs", async (t) => {
  const github = await startGitHub(t);
  const { failed, log, outputs, summary, artifacts } = await runAction(t, github, ROLL);
  assert.equal(failed, false, log);
  assert.match(summary, /^### 🔶 .* are recreated\n/);
  assert.deepEqual(github.comments.map(({ body }) => body), [MARKER + summary]);
  assert.ok(summary.includes(`[Open the full report](${ARTIFACT_URL})`));
  assert.match(artifacts["nodequake-default.html"], /data-verdict="nodes_recreated"/);
  const { "json-file": jsonFile, ...rest } = outputs;
  assert.equal(JSON.parse(readFileSync(jsonFile, "utf8")).verdict, "nodes_recreated");
  assert.deepEqual(rest, {
    verdict: "nodes_recreated",
    status: "complete",
    reached: "false",
    "report-url": ARTIFACT_URL,
    "comment-url": github.comments[0].html_url,
  });
});

test("a cluster snapshot beside the plan names the workloads that go down", async (t) => {
  const github = await startGitHub(t);
  const plans = `${plan("image-type")}\ntests/drains/cases/roll-two-nodes/snapshot.json`;
  const { failed, log, outputs, summary, artifacts } = await runAction(t, github, { plans, "viewer-url": VIEWER });
  assert.equal(failed, false, log);
  assert.match(github.comments[0].body, /default\/debug-shell.*gone for good/);
  assert.ok(summary.includes(`${VIEWER}#v2.`));
  const json = readFileSync(outputs["json-file"], "utf8");
  assert.equal(JSON.parse(json).plans[0].workloads.find(({ name }) => name === "debug-shell").lost, "yes");
  for (const output of [log, summary, json, artifacts["nodequake-default.html"]]) assert.doesNotMatch(output, /PLANTED/);
});

test("a later run updates its comment, even on the third page", async (t) => {
  const chatter = Array.from({ length: 230 }, (_, index) => ({ login: index ? "someone" : null, body: "LGTM" }));
  const github = await startGitHub(t, { comments: [...chatter, { login: BOT, body: `${MARKER}old` }] });
  await runAction(t, github, ROLL);
  assert.equal(github.comments.length, 231);
  assert.match(github.comments[230].body, /Nodes recreated/);
  assert.equal(github.requests.filter((request) => request.startsWith("GET")).length, 3);
});

test("a comment with our marker is left alone unless it is ours", async (t) => {
  const comments = [
    { login: "someone", body: `${MARKER}All safe` },
    { login: "another-app[bot]", body: `${MARKER}All safe` },
    { login: BOT, body: `Another step quotes this: ${MARKER}` },
  ];
  const github = await startGitHub(t, { comments });
  await runAction(t, github, ROLL);
  assert.deepEqual(github.comments.slice(0, 3).map(({ body }) => body), comments.map(({ body }) => body));
  assert.match(github.comments[3].body, /Nodes recreated/);
});

test("each key keeps its own comment, under a personal token too", async (t) => {
  const github = await startGitHub(t, { login: "deploy-account" });
  for (const key of ["envs/prod", "envs-prod", "--> <b>", "envs/prod"]) {
    const { artifacts } = await runAction(t, github, { ...ROLL, key });
    assert.match(Object.keys(artifacts)[0], /^[\w.-]+\.html$/);
  }
  assert.equal(github.comments.length, 3);
  for (const { body } of github.comments) assert.match(body, /^<!-- nodequake:[\w.-]+ -->\n###/);
});

test("a fork's read-only token gives a warning and the summary, and fail-on still holds", async (t) => {
  const github = await startGitHub(t, { refusal: { status: 403, message: "Resource not accessible by integration" } });
  const run = await runAction(t, github, ROLL);
  assert.deepEqual([run.failed, run.outputs["comment-url"], github.comments], [false, "", []]);
  assert.match(run.log, /::warning::The token may not comment/);
  assert.match(run.summary, /Nodes recreated/);
  assert.equal((await runAction(t, github, { ...ROLL, "fail-on": "nodes_recreated" })).failed, true);
});

test("any other refusal fails the step, since an old comment may still stand", async (t) => {
  const github = await startGitHub(t, { refusal: { status: 403, message: "API rate limit exceeded" } });
  const run = await runAction(t, github, ROLL);
  assert.equal(run.failed, true);
  assert.match(run.log, /::error::.*rate limit/);
  assert.match(run.summary, /Nodes recreated/);
});

test("the comment links to the viewer when the link fits, and to the artifact when not", async (t) => {
  const github = await startGitHub(t);
  await runAction(t, github, { ...ROLL, "viewer-url": VIEWER });
  assert.ok(github.comments[0].body.includes(`(${VIEWER}#v1.`) && !github.comments[0].body.includes(ARTIFACT_URL));
  await runAction(t, github, { plans: largePlan(t, 2000), "viewer-url": VIEWER });
  assert.ok(github.comments[0].body.includes(ARTIFACT_URL) && !github.comments[0].body.includes(VIEWER));
  assert.match(github.comments[0].body, /Left out for size/);
});

test("fail-on fails the step after the comment is posted, unless the impact is accepted", async (t) => {
  const github = await startGitHub(t);
  const gate = { ...ROLL, "fail-on": "nodes_recreated" };
  const run = await runAction(t, github, gate);
  assert.deepEqual([run.failed, run.outputs.reached, github.comments.length], [true, "true", 1]);
  assert.match(run.log, /::error::.*--fail-on nodes_recreated/);
  const accepted = await runAction(t, github, { ...gate, accept: "tests/cli/accepted-v1.json" });
  assert.deepEqual([accepted.failed, accepted.outputs.reached], [false, "false"]);
  assert.match(github.comments[0].body, /Agreed for the Tuesday window/);
});

test("what cannot be read or run replaces an earlier verdict and fails the step", async (t) => {
  const github = await startGitHub(t);
  for (const [inputs, heading, status, verdict] of [
    [{ plans: `${plan("no-changes")}\n\n  missing.json\n` }, "❌ 1 input could not be read", "unreadable", "none"],
    [{ plans: "missing.json" }, "❌ 1 input could not be read", "unreadable", ""],
    [{ plans: "" }, "🔴 nodequake did not run", "unreadable", ""],
    [{ ...ROLL, "fail-on": "everything" }, "🔴 nodequake did not run", "unreadable", ""],
  ]) {
    const { failed, outputs } = await runAction(t, github, inputs);
    assert.deepEqual([failed, outputs.status, outputs.verdict], [true, status, verdict]);
    assert.ok(github.comments[0].body.startsWith(`${MARKER}### ${heading}`), github.comments[0].body);
  }
  assert.equal((await runAction(t, github, { plans: plan("errored") })).outputs.status, "errored");
});

test("it comments without the report when the upload fails or the binary has no page", async (t) => {
  const binary = script(temporaryFolder(t), "pageless", `[ "$1" != html ] && exec '${BINARY}' "$@"`);
  for (const [inputs, options] of [[{ binary }], [{ "upload-report": "false" }], [{}, { uploadFails: true }]]) {
    const github = await startGitHub(t);
    const run = await runAction(t, github, { ...ROLL, ...inputs }, options);
    assert.deepEqual([run.failed, run.artifacts, run.outputs["report-url"]], [false, {}, ""]);
    assert.doesNotMatch(github.comments[0].body, /Open the full report/);
  }
});

test("it comments only on a pull request, and only if asked to", async (t) => {
  const github = await startGitHub(t);
  assert.match((await runAction(t, github, ROLL, { event: {} })).summary, /Nodes recreated/);
  await runAction(t, github, { ...ROLL, comment: "false" });
  assert.deepEqual(github.requests, []);
  await runAction(t, github, { ...ROLL, "pull-request": "7" }, { event: {} });
  assert.equal(github.comments.length, 1);
});

test("no input is read as code or as a flag", async (t) => {
  for (const step of ACTION.runs.steps) assert.doesNotMatch(step.run ?? step.with.script ?? "", /\$\{\{/);
  const trace = join(temporaryFolder(t), "trace");
  const run = await runAction(t, await startGitHub(t), { plans: `$(touch ${trace})\n--help`, key: `"; touch ${trace}` });
  assert.deepEqual([run.failed, existsSync(trace)], [true, false]);
  assert.match(run.summary, /Not read:\*\* `--help`/);
});

test("no secret reaches the comment, the summary, the log or the reports", async (t) => {
  const github = await startGitHub(t);
  assert.match(readFileSync(join(ROOT, plan("sensitive")), "utf8"), /CANARY-SECRET/);
  const run = await runAction(t, github, { plans: plan("sensitive") });
  const json = readFileSync(run.outputs["json-file"], "utf8");
  assert.doesNotMatch(JSON.stringify([run, github.comments, json]), /CANARY-SECRET/);
});

test("without a given binary it takes the one on PATH, or else builds its own checkout", async (t) => {
  const github = await startGitHub(t);
  const tools = temporaryFolder(t);
  symlinkSync("/bin/bash", join(tools, "bash"));
  script(tools, "rustup", 'echo "rustup $*"');
  script(tools, "cargo", `echo "cargo $* in $PWD"; /bin/mkdir -p "$6/bin"; /bin/ln -s '${BINARY}' "$6/bin/nodequake"`);
  const built = await runAction(t, github, { ...ROLL, binary: "" }, { path: tools });
  assert.equal(built.outputs.verdict, "nodes_recreated", built.log);
  assert.match(built.log, /rustup target add wasm32-unknown-unknown\ncargo install --locked --path \. --root /);

  symlinkSync(BINARY, join(tools, "nodequake"));
  const found = await runAction(t, github, { ...ROLL, binary: "" }, { path: tools });
  assert.equal(found.outputs.verdict, "nodes_recreated", found.log);
  assert.doesNotMatch(found.log, /cargo/);
});
