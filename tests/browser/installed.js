// For scripts/check-installs: the page in FILE must draw the image-type plan. With --serve, over HTTP.

import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { open, says, serve } from "./support.js";

const [file, isServed] = process.argv.slice(2);

test(`${path.basename(file)} shows the plan`, async (t) => {
  const page = await open(t, isServed ? (await serve(path.dirname(file))).url : pathToFileURL(file).href);
  await says(page.locator(".verdict h1"), /^Both nodes of .* are recreated/);
  await says(page.locator(".changes"), /recreates every node/);
});
