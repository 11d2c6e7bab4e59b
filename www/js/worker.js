// The worker that holds one set of plans. Its first message is the compiled module.

import { newBindings } from "./built.js";
import { readInto } from "./reading.js";
import { rehearse } from "./rehearsal.js";

/** @typedef {{bindings: import("./built.js").Bindings, engine: any}} Started */

let isWaiting = true;

/** @param {WebAssembly.Module} module */
async function start(module) {
  const bindings = newBindings();
  await bindings({ module_or_path: module });
  return { bindings, engine: new bindings.Engine() };
}

/**
 * @param {Started} started
 * @param {string} method
 * @param {any[]} parameters
 */
async function call({ bindings, engine }, method, parameters) {
  if (method === "rehearse") return rehearse(bindings, () => isWaiting);
  isWaiting = false;
  if (method !== "load") return engine[method](...parameters);
  await readInto(engine, parameters[0], (progress) => postMessage({ progress }));
  postMessage({ progress: "Applying the rules" });
  return engine.open();
}

self.onmessage = ({ data: module }) => {
  const started = start(module);
  self.onmessage = async ({ data: { id, method, parameters } }) => {
    try {
      postMessage({ id, result: await call(await started, method, parameters) });
    } catch (error) {
      postMessage({ id, error: String(error) });
    }
  };
};
