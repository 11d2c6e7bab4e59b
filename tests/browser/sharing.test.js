// Links and saved reports, from the page and from the command line.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { choose, cli, hand, isFirefox, open, openPlan, plan, root, says, scratch, serve, soon, verdict } from "./support.js";

const site = await serve(path.join(root, "dist"));
const linkOf = (...parameters) => cli("link", "--viewer-url", site.url, ...parameters).trim();

function saved(name, ...parameters) {
  const file = path.join(scratch, name);
  cli("html", ...parameters, "-o", file);
  return file;
}

test("a link from the command line opens the same report, at the resource that it names", async (t) => {
  const address = JSON.parse(cli("explain", "--format", "json", plan("two-pools"))).plans[0].resources[1].address;
  const page = await open(t, linkOf(plan("two-pools"), "--resource", address));
  await says(page.locator(".verdict h1"), /all 12 nodes/);
  assert.equal(await page.locator(".detail h2").innerText(), address);

  await page.evaluate((url) => (location.href = url), linkOf(plan("labels-only")));
  await soon(async () => assert.equal(await verdict(page), "live"));

  await choose(page, plan("surge"));
  assert.equal(await page.evaluate(() => location.hash), "");
});

test("a cut, corrupt or newer link says so", async (t) => {
  const link = linkOf(plan("surge"));
  const flipped = link.slice(0, -3) + (link.at(-3) === "A" ? "B" : "A") + link.slice(-2);
  for (const [url, message] of [[link.slice(0, -60), /cut off/], [flipped, /corrupt/], [link.replace("#v1.", "#v2."), /newer/]]) {
    await says((await open(t, url)).locator("[role=alert]"), message);
  }
});

async function assertNoVerdict(page, message) {
  await says(page.locator("[role=alert]"), message);
  assert.equal(await page.locator("[data-verdict]").count(), 0);
  assert.equal(await page.title(), "nodequake");
}

test("a link cut at its # or #v says so, and takes the last verdict down", async (t) => {
  for (const cut of ["#", "#v", "#v1"]) {
    await assertNoVerdict(await open(t, site.url + cut), /cut off/);
    const page = await open(t, linkOf(plan("labels-only")));
    assert.equal(await verdict(page), "live");
    await page.evaluate((url) => (location.href = url), site.url + cut);
    await assertNoVerdict(page, /cut off/);
  }
});

test("a link pasted with punctuation or as Markdown opens", async (t) => {
  const link = linkOf(plan("surge"));
  for (const pasted of [`${link})`, `${link},`, `[the plan](${link})`]) {
    const page = await open(t);
    await hand(page, "paste", pasted);
    assert.equal(await verdict(page), "nodes_recreated");
  }
});

test("a saved report never shows its own summary for a cut link or for damaged data", async (t) => {
  const file = saved("calm.html", plan("no-changes"));
  const cutLink = new URL(linkOf(plan("pool-destroy"))).hash.slice(0, -60);
  await assertNoVerdict(await open(t, pathToFileURL(file).href + cutLink), /damaged: it is cut off/);

  const damaged = path.join(scratch, "damaged.html");
  for (const [from, to] of [['data-report="v1.', 'data-report="v1.AAAA'], [/(data-report="v1\..{20})[^"]*/, "$1"], ["data-report=", "data-lost="]]) {
    fs.writeFileSync(damaged, fs.readFileSync(file, "utf8").replace(from, to));
    await assertNoVerdict(await open(t, pathToFileURL(damaged).href), /is damaged/);
  }

  const withoutWorkers = await serve(scratch, { "content-security-policy": "worker-src 'none'" });
  await assertNoVerdict(await open(t, `${withoutWorkers.url}calm.html${cutLink}`), /could not start its worker/);
});

test("Copy link gives a link that the command line reads, and says who can read it", async (t) => {
  const page = await open(t, site.url, isFirefox ? {} : { permissions: ["clipboard-read", "clipboard-write"] });
  await choose(page, plan("sensitive"));
  await page.locator("button", { hasText: "Copy link" }).click();
  await says(page.locator(".popover"), /Anyone who has it can read/);
  const field = page.locator(".popover input[readonly]");
  const link = await field.inputValue();
  if (!isFirefox) assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link);
  const report = (input) => JSON.parse(cli("explain", "--format", "json", input)).plans[0];
  assert.deepEqual(report(link).resources, report(plan("sensitive")).resources);

  await page.locator("label", { hasText: "Leave out values" }).click();
  await soon(async () => assert.notEqual(await field.inputValue(), link));
  await says((await open(t, await field.inputValue())).locator(".verdict"), /leaves out the values/);
});

test("a report from the command line opens from a file, with what was accepted", async (t) => {
  const address = JSON.parse(cli("explain", "--format", "json", plan("surge"))).plans[0].resources[0].address;
  const accepted = path.join(scratch, "accepted.json");
  fs.writeFileSync(accepted, JSON.stringify({ version: 1, accepted: [{ address, impact: "nodes_recreated", reason: "Agreed for <b>Tuesday</b>" }] }));
  const page = await open(t, pathToFileURL(saved("accepted.html", plan("surge"), "--accept", accepted)).href);
  await says(page.locator(".facts"), /Agreed for <b>Tuesday<\/b>/);
  assert.equal(await page.locator("[data-verdict]").getAttribute("data-verdict"), "nodes_recreated");
});

test("where scripts or workers are blocked, a saved report still shows its verdict and findings", async (t) => {
  saved("blocked.html", plan("image-type"), plan("sensitive"));
  assert.doesNotMatch(fs.readFileSync(path.join(scratch, "blocked.html"), "utf8"), /CANARY-SECRET/);
  for (const policy of ["script-src 'none'", "worker-src 'none'"]) {
    const host = await serve(scratch, { "content-security-policy": policy });
    const page = await open(t, `${host.url}blocked.html`);
    await says(page.locator("body"), /^Pool agents is destroyed[^]*Changing image_type recreates both nodes/);
  }
});

test("Save as HTML writes a file that opens by itself, and that the command line reads", { skip: isFirefox }, async (t) => {
  const page = await openPlan(t, plan("multi-attr"));
  const save = async (page, name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("button", { hasText: "Save as HTML" }).click()]);
    await download.saveAs(path.join(scratch, name));
    return path.join(scratch, name);
  };
  const file = await save(page, "first.html");
  const again = await open(t, pathToFileURL(file).href);
  await says(again.locator(".verdict h1"), /4 times/);
  assert.equal(JSON.parse(cli("explain", "--format", "json", file)).verdict, "nodes_recreated");

  // A saved report is also a viewer, and what it saves next holds nothing of the first plan.
  await choose(again, plan("labels-only"));
  const second = await save(again, "second.html");
  assert.doesNotMatch(fs.readFileSync(second, "utf8"), /4 times/);
  assert.equal(await verdict(await open(t, pathToFileURL(second).href)), "live");
});
