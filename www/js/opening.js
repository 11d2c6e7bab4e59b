// Reads what was handed over into a new worker. Cluster snapshots join the inputs that came before them.

import { Folder } from "./folders.js";

/** @typedef {import("./built.js").Input | Folder} Given */
/** @typedef {{ask(method: string, ...parameters: unknown[]): Promise<any>}} Asked */

const NO_SNAPSHOT = "This is not a cluster snapshot. Make one with `kubectl get nodes,pods,pdb,pv -A -o json > snapshot.json`.";
const CHANGED = "It was moved or changed after it was opened. Open it again, together with the snapshot.";

/** What the reader gave as snapshots, and which therefore never replaces the plan. */
export class Addition extends Array {}

/**
 * A browser refuses to read a file that has changed since it was chosen.
 * @param {import("./built.js").Input} input
 */
async function hasChanged({ content }) {
  try {
    if (content instanceof Blob) await content.slice(0, 1).arrayBuffer();
    return false;
  } catch {
    return true;
  }
}

/**
 * Sorts earlier inputs into those that can be read again and the names of those that cannot.
 * @param {Given[]} earlier
 * @param {Given[]} snapshots One that was taken again under the same name replaces its old file.
 */
async function readableAgain(earlier, snapshots) {
  /** @type {string[]} */
  const changed = [];
  /** @param {import("./built.js").Input[]} files */
  const unchanged = async (files) => {
    const isGone = await Promise.all(files.map(hasChanged));
    for (const { name } of files.filter((_, index) => isGone[index])) {
      if (!snapshots.some((snapshot) => snapshot.name === name.split("/").at(-1))) changed.push(name);
    }
    return files.filter((_, index) => !isGone[index]);
  };
  /** @type {Given[]} */
  const inputs = [];
  for (const input of earlier) {
    if ("files" in input) inputs.push(Object.assign(new Folder(input.name), { files: await unchanged(input.files) }));
    else inputs.push(...(await unchanged([input])));
  }
  return { inputs, changed };
}

/**
 * A report keeps none of a plan's secrets, so the plan is read again for the snapshots to be masked with it.
 * @param {Asked} worker
 * @param {Promise<Given[]>[]} handovers Newest first. Those that the report does not rest on are removed.
 * @param {{canKeepReport: boolean, isAddition: boolean}} options
 * @returns {Promise<import("./built.js").Opened>}
 */
export async function readAndOpen(worker, handovers, { canKeepReport, isAddition }) {
  // The worker's question settles when the worker is ended, even if the inputs never come.
  let needsPlan = await worker.ask("read", handovers[0]);
  const newest = await handovers[0];
  if (canKeepReport && (needsPlan || isAddition)) {
    const errors = needsPlan ? await worker.ask("refusals") : [{ name: newest.length === 1 ? newest[0].name : "", message: NO_SNAPSHOT }];
    if (errors.length > 0) return { Kept: errors };
  }
  let used = 1;
  for (; needsPlan && used < handovers.length; used++) {
    const { inputs, changed } = await readableAgain(await handovers[used], newest);
    const errors = changed.map((name) => ({ name, message: CHANGED }));
    if (errors.length > 0) return canKeepReport ? { Kept: errors } : { Refused: errors };
    handovers[used] = Promise.resolve(inputs);
    if (inputs.length > 0) needsPlan = await worker.ask("read", inputs);
  }
  handovers.length = used;
  return worker.ask("open");
}
