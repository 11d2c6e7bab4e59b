// What a reviewer sees first: the verdict, the facts and the fix, for one plan and for a fleet.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { choose, cli, isInView, open, openPlan, plan, root, says, selectedRow, update, verdict, write, writePlan } from "./support.js";

const copies = (cases) => cases.map((name, index) => write(`ws-${index}.json`, fs.readFileSync(plan(name))));
const harms = path.join(root, "tests/rules/services/plans/cluster-identity/plan.json");

test("the first screen says what happens, where, how long, whether it can be avoided, and what to do", async (t) => {
  for (const [name, headline, duration, avoidable, fix] of [
    ["gpu-spot-roll", /^All 12 nodes of gpu are recreated/, /24 min to 1 h/, /Partly/, /update = "2h"/],
    ["keepers-autoscaled", /^3 pools are destroyed/, /All at once/, /Yes, entirely/, /nodequake repair-state/],
  ]) {
    const page = await openPlan(t, plan(name));
    const fact = (label) => page.locator(".facts > div", { hasText: label });
    for (const [region, words] of [
      [page.locator("h1"), headline],
      [page.locator(".where"), /GKE\s+example-project\s+\/\s+us-central1\s+\/\s+prod/],
      [fact("How long"), duration],
      [fact("Can I avoid it?"), avoidable],
      [page.locator(".steps .snippet").first(), fix],
      [selectedRow(page), /(update\s+Nodes recreated|replace\s+Pool destroyed)/],
    ]) {
      await says(region, words);
      assert.ok(await isInView(region), `${name}: ${words}`);
    }
  }
});

test("findings with one cause are one step, and the other ways are folded", async (t) => {
  const page = await openPlan(t, plan("keepers-autoscaled"));
  assert.equal(await page.locator(".steps > li").count(), 1);
  assert.equal(await page.locator(".todo .remedy:visible").count(), 1);
  await page.locator(".steps summary").click();
  assert.ok((await page.locator(".todo .remedy:visible").count()) > 1);
});

test("a change that a cluster depends on names the cluster, the harm and the pools that it reaches", async (t) => {
  const page = await openPlan(t, harms);
  await says(page.locator(".where"), /prod$/);
  await says(selectedRow(page), /google_project_service[^]*destroy\s+Data lost/);
  await says(page.locator(".related"), /These depend on it[^]*google_container_node_pool\.general/);
});

test("values read as values, and quotes appear only where they tell two apart", async (t) => {
  const change = update("a_b.c", { tier: "small", port: 80, is_on: false }, { tier: "large", port: "80", is_on: true });
  const page = await openPlan(t, writePlan("values.json", [change]));
  for (const [name, values] of [["tier", /^small\s+→\s+large$/], ["port", /^80\s+→\s+"80"$/], ["is_on", /^false\s+→\s+true$/]]) {
    await says(page.locator(`[data-path="${name}"] .change`), values);
  }
});

test("a fleet is ranked, its calm workspaces are folded, and one step names all that share a problem", async (t) => {
  const page = await openPlan(t, copies([...Array(6).fill("labels-only"), "machine-type-v7", "surge", ...Array(12).fill("keepers-upgrade")]));
  assert.equal(await verdict(page), "pool_destroyed");
  await says(page.locator(".where"), /20 workspaces/);
  await says(page.locator("[role=tree]"), /^ws-8\.json[^]*Nodes recreated in 2 workspaces\s+ws-7[^]*ws-6[^]*No disruption in 6 workspaces$/);
  await page.locator(".steps .problem", { hasText: "keepers" }).click();
  await says(page.locator(".head"), /^36 of/);
});

test("a destroyed cluster comes before any number of harmless partial plans", async (t) => {
  const targeted = (_, index) => writePlan(`target-${index}.json`, [], { complete: false });
  const page = await openPlan(t, [...Array.from({ length: 6 }, targeted), ...copies(["cluster-replace"])]);
  await says(page.locator("h1"), /^Cluster prod is destroyed/);
  await says(page.locator("[role=treeitem]").first(), /^ws-0/);
  await says(page.locator(".steps > li").first(), /prod/);
  await says(selectedRow(page), /Cluster destroyed/);
  assert.ok(await isInView(selectedRow(page)));
});

test("the comment on forty workspaces is cut only over its limit, and then keeps every harm", async (t) => {
  const files = copies([...Array(30).fill("labels-only"), ...Array(10).fill("pool-destroy")]);
  const shown = async (...limit) => {
    const page = await open(t, "about:blank");
    await page.setContent(cli("explain", "--format", "markdown", ...limit, ...files));
    return page.locator("body").textContent();
  };
  const whole = await shown();
  assert.doesNotMatch(whole, /Left out for size/);
  const cut = await shown("--max-size", String(Math.floor(whole.length * 0.8)));
  assert.match(cut, /Left out for size/);
  assert.deepEqual(files.slice(30).filter((file) => !cut.includes(path.basename(file))), []);
});

test("at 320 px nothing spills sideways, no label is cut, and the fix comes before the tree", async (t) => {
  const page = await open(t, undefined, { viewport: { width: 320, height: 700 } });
  const fleet = copies(["cluster-replace-protected", "surge", "gpu-spot-roll", "errored"]);
  for (const files of [[plan("multi-attr")], [plan("keepers-mixed")], [plan("cluster-order")], [harms], fleet]) {
    await choose(page, ...files);
    await page.waitForSelector(".detail");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), files[0]);
    const edge = await page.locator(".sheet").evaluate((sheet) => sheet.getBoundingClientRect().right);
    const rights = await page.locator(".row .label").evaluateAll((labels) => labels.map((label) => label.getBoundingClientRect().right));
    assert.ok(rights.length > 0 && Math.max(...rights) < edge, files[0]);
    assert.ok((await page.locator(".todo").boundingBox()).y < (await page.locator(".sheet").boundingBox()).y);
  }
});
