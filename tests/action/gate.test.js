// The policy, and approval by label.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startGitHub } from "./github.js";
import { ROOT, runAction, temporaryFolder } from "./runner.js";

const PLAN = "tests/plans/image-type/plan.json";
const READ_ONLY = { status: 403, message: "Resource not accessible by integration" };

function inputs(t, plans = PLAN) {
  const policy = join(temporaryFolder(t), "policy.toml");
  writeFileSync(policy, '[[plans]]\nmatch = ["*"]\nblock.impacts = ["nodes_recreated"]\n');
  return { plans, policy, "upload-report": "false" };
}

function gateOf(run) {
  return JSON.parse(readFileSync(run.outputs["json-file"], "utf8")).gate;
}

/** The label that the comment of a blocked run asks for. */
async function askedLabel(t, given) {
  const github = await startGitHub(t);
  const run = await runAction(t, github, given);
  assert.deepEqual([run.failed, run.outputs.reached], [true, "true"]);
  const label = `nodequake-ok:${gateOf(run).blocked[0].fingerprint}`;
  assert.ok(github.comments[0].body.includes(label));
  return label;
}

test("the label from the comment opens the gate, even on a later page of labels", async (t) => {
  const given = inputs(t);
  const others = Array.from({ length: 150 }, (_, index) => `area-${index}`);
  const github = await startGitHub(t, { labels: [...others, await askedLabel(t, given)] });
  const run = await runAction(t, github, given);
  assert.deepEqual([run.failed, run.outputs.reached], [false, "false"]);
  assert.equal(gateOf(run).approved.length, 1);
});

test("a label lapses when the change is edited", async (t) => {
  const plan = join(temporaryFolder(t), "plan.json");
  const original = readFileSync(join(ROOT, PLAN), "utf8");
  writeFileSync(plan, original);
  const given = inputs(t, plan);
  const github = await startGitHub(t, { labels: [await askedLabel(t, given)] });

  writeFileSync(plan, original.replaceAll("COS_CONTAINERD", "UBUNTU_CONTAINERD"));
  const run = await runAction(t, github, given);
  assert.equal(run.failed, true);
  assert.equal(gateOf(run).unused_approvals.length, 1);
});

test("a label that was removed does not count, though the event still has it", async (t) => {
  const given = inputs(t);
  const event = { pull_request: { number: 7, labels: [{ name: await askedLabel(t, given) }] } };
  assert.equal((await runAction(t, await startGitHub(t), given, { event })).failed, true);
});

test("a fork cannot comment, but its gate and its labels work", async (t) => {
  const given = inputs(t);
  const label = await askedLabel(t, given);
  const github = await startGitHub(t, { refusal: READ_ONLY });
  const blocked = await runAction(t, github, given);
  assert.equal(blocked.failed, true);
  assert.ok(blocked.summary.includes(label));

  github.labels = [label];
  assert.equal((await runAction(t, github, given)).failed, false);
  assert.equal(github.comments.length, 0);
});

test("labels that are faulty or cannot be read approve nothing, and the comment still goes out", async (t) => {
  for (const [labels, warning] of [
    [["nodequake-ok:3fa9", "nodequake-ok:--accept=x"], /approves nothing/],
    [null, /labels could not be read/],
  ]) {
    const github = await startGitHub(t, { labels });
    const run = await runAction(t, github, inputs(t));
    assert.deepEqual([run.failed, run.outputs.reached, github.comments.length], [true, "true", 1]);
    assert.match(run.log, warning);
  }
});

test("a faulty policy fails the step and replaces the old verdict", async (t) => {
  const given = inputs(t);
  writeFileSync(given.policy, "[[plans]]\nmatches = []\n");
  const github = await startGitHub(t);
  const run = await runAction(t, github, given);
  assert.equal(run.failed, true);
  assert.match(run.log, /line 2: This is not a policy/);
  assert.match(github.comments[0].body, /did not run/);
});
