// Finding one's way around a report: tree, keys, search, filters, groups and the rollout.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { bigPlan, choose, open, openPlan, plan, says, soon, verdict, write } from "./support.js";

const big = bigPlan(1000);
const active = (page) => page.locator('[role=treeitem][aria-selected="true"]');
const addresses = (page) => page.locator("[data-address]").evaluateAll((rows) => rows.map((row) => row.dataset.address));
const figure = (page, name) => page.locator(".figures div", { hasText: name }).locator("dd");

async function press(page, key, pattern) {
  await page.keyboard.press(key);
  await says(active(page), pattern);
}

test("the tree follows the WAI-ARIA keyboard pattern", async (t) => {
  const page = await openPlan(t, plan("keepers-mixed"));
  const expanded = (state) => soon(async () => assert.equal(await active(page).getAttribute("aria-expanded"), state));
  await page.locator("[role=tree]").focus();
  await press(page, "Home", /^module\./);
  await page.keyboard.press("ArrowLeft");
  await expanded("false");
  await says(active(page), /Pool destroyed/);
  assert.deepEqual(await addresses(page), []);
  await page.keyboard.press("ArrowRight");
  await expanded("true");
  await press(page, "ArrowRight", /google_container_node_pool/);
  await press(page, "r", /random_id/);
  await page.keyboard.press("Enter");
  await expanded("true");
  await press(page, "ArrowDown", /^keepers/);
  await page.waitForSelector('.changes .marked[data-path^="keepers"]');
  await press(page, "ArrowLeft", /random_id/);
  await page.keyboard.press("*");
  await soon(async () => assert.equal(await page.locator('[data-address][aria-expanded="false"]').count(), 0));
  assert.equal(await page.locator("[role=tree]").getAttribute("aria-activedescendant"), await active(page).getAttribute("id"));
});

test("only the rows in sight are drawn, and the focus survives scrolling", async (t) => {
  const page = await openPlan(t, big);
  const tree = page.locator("[role=tree]");
  await page.locator("[type=search]").fill("module");
  await says(page.locator(".facets [role=status]"), /^(\d{3}) of \1/);
  await tree.focus();
  await press(page, "Home", /^module\.env_0/);
  const [id, firstScreen] = [await active(page).getAttribute("id"), await addresses(page)];
  await tree.evaluate((tree) => tree.scrollTo(0, tree.scrollHeight / 2));
  await soon(async () => assert.ok((await addresses(page)).every((address) => !firstScreen.includes(address))));
  assert.ok((await page.locator("[role=treeitem]").count()) < 100);
  assert.equal(await tree.getAttribute("aria-activedescendant"), id);
  assert.equal(await page.locator(`#${id}`).count(), 1);
  assert.ok(await tree.evaluate((tree) => tree === document.activeElement));
  await press(page, "ArrowDown", /^module\.team_/);
  await soon(async () => assert.ok((await tree.evaluate((tree) => tree.scrollTop)) < 100));
});

test("rows have their height as soon as they are in the page", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    // With this clock yew takes every step to be slow, and leaves its effects for later.
    let now = 0;
    Date.now = () => (now += 1000);
    new MutationObserver(() => (globalThis.height ??= document.querySelector("[data-address]")?.offsetHeight)).observe(document, { subtree: true, childList: true });
  });
  await choose(page, big);
  assert.equal(await page.evaluate("height"), 32);
});

test("search finds addresses, attribute names and values", async (t) => {
  const page = await openPlan(t, plan("each-setting-v7"));
  for (const query of ["pool.image_type", "config[0].image_type", "UBUNTU_containerd"]) {
    await page.locator("[type=search]").fill("no such thing");
    await says(page.locator(".tree-pane"), /Nothing matches/);
    await page.locator("[type=search]").fill(query);
    await soon(async () => assert.deepEqual(await addresses(page), ["google_container_node_pool.image_type"]));
  }
});

test("filters show as many as their counts say", async (t) => {
  const page = await openPlan(t, plan("each-setting-v7"));
  const chip = page.locator(".facets button", { hasText: "Nodes recreated" });
  const count = Number(await chip.locator(".count").innerText());
  await chip.click();
  await soon(async () => assert.equal((await addresses(page)).length, count));
  assert.equal(await chip.getAttribute("aria-pressed"), "true");
  await page.locator("button", { hasText: "Show all" }).click();
  await page.locator("select").selectOption({ label: "replace (11)" });
  await soon(async () => assert.equal((await addresses(page)).length, 11));
});

test("identical changes are grouped, and noise is folded", async (t) => {
  const page = await openPlan(t, big);
  await page.locator("button", { hasText: "By change" }).click();
  await says(page.locator("[role=treeitem]", { hasText: "image_type on" }), /image_type on \d+ × google_container_node_pool/);
  assert.deepEqual((await addresses(page)).filter((address) => address.includes("node_pool")), []);
  await page.locator("[role=tree]").focus();
  await press(page, "End", /Changed outside Terraform/);
  await press(page, "ArrowUp", /Noise that returns/);
  assert.equal(await active(page).getAttribute("aria-expanded"), "false");
});

test("a key jumps from finding to finding, and another to the search", async (t) => {
  const page = await openPlan(t, plan("two-pools"));
  await says(active(page), /batch/);
  await press(page, "]", /general/);
  await press(page, "]", /batch/);
  await press(page, "[", /general/);
  await page.keyboard.press("/");
  await page.keyboard.type("batch]");
  assert.equal(await page.locator("[type=search]").inputValue(), "batch]");
});

test("a finding leads to its remedy", async (t) => {
  const page = await openPlan(t, plan("multi-attr"));
  await page.locator(".finding-line", { hasText: "machine_type" }).click();
  const remedy = page.locator(".finding[open]", { hasText: "Changing machine_type" }).locator(".remedy").first();
  await soon(async () => assert.ok((await remedy.boundingBox()).y < 800));
});

test("the cause chain leads from the pool to its random_id", async (t) => {
  const page = await openPlan(t, plan("keepers-upgrade"));
  await says(page.locator(".finding").first(), /nodequake repair-state/);
  await page.locator(".chain button").click();
  await says(page.locator(".detail h2"), /random_id/);
});

test("drift, outputs and failed checks have their place", async (t) => {
  const json = JSON.parse(fs.readFileSync(plan("core-actions"), "utf8"));
  json.checks = [{ address: { to_display: "check.health" }, status: "fail", instances: [{ address: { to_display: "check.health" }, status: "fail", problems: [{ message: "No answer" }] }] }];
  json.output_changes = { endpoint: { actions: ["update"], before: "a", after: "b" } };
  const page = await openPlan(t, write("asides.json", JSON.stringify(json)));
  await says(page.locator(".verdict"), /1 check failed/);
  await says(page.locator("[role=tree]"), /Failed checks[^]*Changed outside Terraform[^]*Outputs/);
  await page.locator("[role=treeitem]", { hasText: "check.health" }).click();
  await says(page.locator(".detail"), /No answer/);
});

test("other surge settings change the waves, the time and the quota, and give HCL", async (t) => {
  const page = await openPlan(t, plan("gpu-spot-roll"));
  const drawn = () => page.locator(".zone .turning").first().getAttribute("d");
  const enter = async (name, digits) => {
    await page.locator("label", { hasText: name }).locator("input").press("ControlOrMeta+a");
    await page.keyboard.type(digits);
  };
  const before = await drawn();
  await enter("max_surge", "1");
  await enter("max_unavailable", "0");
  await says(figure(page, "Waves"), /^12$/);
  await says(figure(page, "Time"), /^48 min to 2 h$/);
  await says(figure(page, "Peak extra VMs"), /^1$/);
  await enter("max_surge", "12");
  await says(figure(page, "Waves"), new RegExp(`^${await figure(page, "Zones").innerText()}$`));
  await says(page.locator(".rollout .snippet"), /max_surge +=\s12\s+max_unavailable = 0/);
  assert.notEqual(await drawn(), before);
});

test("twenty workspaces are ranked, and one finding names them all", async (t) => {
  const cases = [...Array(6).fill("labels-only"), ...Array(14).fill("keepers-upgrade")];
  const page = await openPlan(t, cases.map((name, index) => write(`ws-${index}.json`, fs.readFileSync(plan(name)))));
  assert.equal(await verdict(page), "pool_destroyed");
  await says(page.locator(".verdict h1"), /14 of 20 workspaces/);
  await says(page.locator(".plan-line").first(), /ws-6\.json[^]*Pool destroyed/);
  await says(page.locator(".finding-line").first(), /keepers[^]*42 resources in 14 workspaces/);
  await page.locator(".finding-line").first().click();
  await says(page.locator(".facets [role=status]"), /^42 of/);
});

test("on a phone, a workspace's name keeps its line beside two labels", async (t) => {
  const files = ["cluster-replace-protected", "surge"].map((name) => write(`${name}.json`, fs.readFileSync(plan(name))));
  const page = await openPlan(t, files, { viewport: { width: 375, height: 700 } });
  await says(page.locator(".plan-line").first(), /Apply will fail[^]*Cluster destroyed/);
  assert.ok((await page.locator(".plan-line .name").first().boundingBox()).height < 30);
});

test("nothing spills sideways on a phone", async (t) => {
  for (const name of ["multi-attr", "keepers-mixed", "cluster-order"]) {
    const page = await openPlan(t, plan(name), { viewport: { width: 375, height: 700 } });
    await page.waitForSelector(".detail");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
  }
});
