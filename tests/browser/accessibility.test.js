import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { choose, cli, offlinePage, open, plan, root, scratch, write } from "./support.js";

async function check(page, state) {
  await page.waitForFunction(() => !document.querySelector("[role=treeitem]") || document.querySelector(".detail"));
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => globalThis.axe.run());
  assert.ok(passes.length > 10);
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${state}: ${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`)), []);
}

for (const [colorScheme, width] of [["light", 1280], ["dark", 1280], ["light", 320]]) {
  test(`axe-core finds nothing in ${colorScheme} at ${width} px`, async (t) => {
    const page = await open(t, offlinePage, { colorScheme, viewport: { width, height: 800 } });
    await page.waitForSelector(".welcome");
    await check(page, "empty");
    await choose(page, write("empty.json", ""));
    await check(page, "error");
    for (const name of ["multi-attr", "keepers-mixed", "blue-green", "core-actions", "errored", "sensitive", "no-changes"]) {
      await choose(page, plan(name));
      await check(page, name);
    }
    await choose(page, path.join(root, "tests/rules/services/plans/cluster-identity/plan.json"));
    await check(page, "harms");
    for (const [name, drain] of [["surge", "roll-budgets"], ["pool-destroy", "pool-destroy"]]) {
      await choose(page, plan(name), path.join(root, "tests/drains/cases", drain, "snapshot.json"));
      await page.locator(".workloads details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
      await page.waitForSelector(".workloads .snippet");
      await check(page, drain);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
    await choose(page, plan("each-setting-v7"), plan("cluster-settings"), plan("image-type", "plan.txt"), write("empty.json", ""));
    await page.locator(".more button").click();
    await page.locator(".filters button").first().click();
    await page.locator("button", { hasText: "Copy link" }).click();
    await page.waitForSelector(".popover");
    await check(page, "several, filtered, with the link");
    await page.locator("[type=search]").fill("no such thing");
    await page.waitForSelector(".nothing");
    await check(page, "no match");

    const gated = path.join(scratch, "gated.html");
    cli("html", plan("gpu-spot-roll"), plan("surge"), plan("errored"), "--fail-on", "caution", "-o", gated);
    await page.goto(pathToFileURL(gated).href);
    await page.waitForSelector(".gate");
    await check(page, "a gate");
  });
}
