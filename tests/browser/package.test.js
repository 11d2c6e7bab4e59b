// The npm module, in Node and in a plain page. scripts/check-installs tries it in a Vite app.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import Ajv from "ajv/dist/2020.js";
import { analyze } from "../../dist/nodequake.js";
import { bigPlan, cli, open, plan, root, says, scratch, serve, soon, write } from "./support.js";

const text = (name, file) => fs.readFileSync(plan(name, file), "utf8");
const fromCli = (file) => JSON.parse(cli("explain", "--format", "json", file));

test("analyze returns exactly the CLI's JSON, which the schema describes", async () => {
  const schema = JSON.parse(fs.readFileSync(path.join(root, "dist/report.schema.json"), "utf8"));
  const isValid = new Ajv({ validateFormats: false }).compile(schema);
  const files = fs.readdirSync(path.join(root, "tests/plans")).flatMap((name) => [plan(name), plan(name, "plan.txt")]).filter(fs.existsSync);
  assert.ok(files.length > 100);
  for (const file of files) {
    const expected = fromCli(file);
    const report = await analyze({ name: expected.plans[0].name, content: fs.readFileSync(file) });
    assert.equal(JSON.stringify(report), JSON.stringify(expected), file);
    assert.deepEqual(report, expected, file);
    assert.ok(isValid(report), JSON.stringify(isValid.errors));
  }
  assert.ok(!isValid({ ...fromCli(files[0]), verdict: "fine" }));
});

test("analyze takes text, bytes, blobs, parsed JSON and lists", async () => {
  const json = text("surge");
  const bytes = new TextEncoder().encode(json);
  const expected = await analyze(json);
  assert.equal(expected.verdict, "nodes_recreated");
  for (const input of [bytes, bytes.buffer, new Blob([json]), JSON.parse(json), [json]]) assert.deepEqual(await analyze(input), expected);
  const several = await analyze([json, { name: "empty", content: "" }]);
  assert.deepEqual([several.plans.length, several.errors[0].name], [1, "empty"]);
});

test("a blob that is read in parts gives the same report as its bytes", async () => {
  const bytes = fs.readFileSync(bigPlan(1000));
  assert.deepEqual(await analyze(new Blob([bytes])), await analyze(bytes));
});

/** A blob whose parts are whatever `deliver` makes of their text. */
function blobOf(content, deliver) {
  const slice = (start, end) => ({ size: 0, arrayBuffer: async () => Buffer.from(await deliver(content.slice(start, end), start)) });
  return Object.assign(new Blob([content]), { slice });
}

test("a blob that loses a part is refused, and its late parts leave the next input alone", async () => {
  const padding = "\n".repeat(3 << 20);
  for (const lose of [(part) => part.slice(1), () => Promise.reject(new Error("changed"))]) {
    // The plan is whole in the first part, so only the count of bytes can tell.
    const broken = blobOf(text("labels-only", "plan.txt") + padding, (part, start) => (start === 0 ? setTimeout(20, part) : lose(part)));
    const next = blobOf(text("surge") + padding, (part, start) => (start === 0 ? part : setTimeout(60, part)));
    const report = await analyze([broken, next]);
    assert.match(report.errors[0].message, /could not read it/);
    assert.deepEqual(report.plans, (await analyze(text("surge"))).plans);
  }
});

test("analyze rejects what is no plan", async () => {
  await assert.rejects(analyze(text("formats", "before.tfstate")), /state file, not a plan/);
  for (const nothing of ["", [], null, undefined]) await assert.rejects(analyze(nothing), /empty|No.* plan/);
});

test("importing it has no effect", () => {
  const module = JSON.stringify(path.join(root, "dist/nodequake.js"));
  const script = `const names = () => Reflect.ownKeys(globalThis).length; const before = names();
    WebAssembly.compile = () => process.exit(3); await import(${module}); process.exitCode = names() === before ? 0 : 4;`;
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" }), "");
});

fs.copyFileSync(path.join(root, "dist/nodequake.js"), path.join(scratch, "nodequake.js"));
write("index.html", `<!doctype html><title>Host</title><input id="own"><nodequake-plan id="a"></nodequake-plan><nodequake-plan id="b"></nodequake-plan>
  <script type="module" src="host.js"></script>`);
write("host.js", `import { analyze, defineElement } from "./nodequake.js";
  Object.assign(window, { analyze, events: [] });
  for (const element of [a, b]) for (const type of ["load", "error", "select"]) {
    element.addEventListener(type, ({ detail }) => events.push({ on: element.id, type, ...detail }));
  }
  a.plan = ${JSON.stringify(text("two-pools"))};
  defineElement();
  defineElement();
  b.plan = ${JSON.stringify(text("labels-only", "plan.txt"))};`);
// The policy that docs/embedding.md gives.
const site = await serve(scratch, { "content-security-policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:" });
const events = (page, type) => page.evaluate((type) => globalThis.events.filter((event) => event.type === type), type);

test("two elements on a plain page each show their own plan, and report what happens", async (t) => {
  const page = await open(t, `${site.url}#own`);
  await soon(async () => assert.deepEqual((await events(page, "load")).map(({ on, verdict }) => `${on} ${verdict}`).sort(), ["a nodes_recreated", "b live"]));
  await says(page.locator("#a .verdict h1"), /all 12 nodes/);
  assert.equal(await page.locator("#a .row").first().evaluate((row) => row.offsetHeight), 32);

  await page.locator("#a [data-address*=general]").click();
  await soon(async () => assert.match((await events(page, "select")).at(-1)?.address ?? "", /general/));
  const [shown, headless] = await page.evaluate(() => Promise.all([globalThis.a.report(), globalThis.analyze(globalThis.a.plan)]));
  assert.deepEqual(shown, headless);

  await page.evaluate(() => (globalThis.b.plan = "{"));
  await soon(async () => assert.match((await events(page, "error"))[0]?.message ?? "", /cut off/));
  assert.equal(await page.locator("#b [data-verdict]").count(), 0);
  assert.deepEqual(await page.evaluate(() => [location.hash, document.title]), ["#own", "Host"]);
});

test("the element leaves the host's focus and keys alone, takes its colours, and frees its worker", async (t) => {
  const page = await open(t, site.url);
  await page.waitForSelector("#a .verdict");
  await page.waitForSelector("#b .verdict");
  await page.keyboard.press("/");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.locator("#own").pressSequentially("/]");
  assert.equal(await page.locator("#own").inputValue(), "/]");

  await page.evaluate(() => globalThis.a.style.setProperty("--nodequake-danger", "rgb(1, 2, 3)"));
  assert.equal(await page.locator("#a .verdict").evaluate((verdict) => getComputedStyle(verdict).borderLeftColor), "rgb(1, 2, 3)");

  const element = await page.$("#a");
  await element.evaluate((element) => element.remove());
  await soon(() => assert.equal(page.workers().length, 1));
  await element.evaluate((element) => document.body.append(element));
  await says(page.locator("#a .verdict h1"), /all 12 nodes/);
});
