// Compiles the wasm module once, on first use.

import { WASM, newBindings } from "./built.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compileModule() {
  const text = atob(WASM);
  const deflated = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) deflated[index] = text.charCodeAt(index);
  const inflated = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  // The browser compiles the start while it inflates the rest.
  return WebAssembly.compileStreaming(new Response(inflated, { headers: { "content-type": "application/wasm" } }));
}

export function wasmModule() {
  return (compiled ??= compileModule());
}

/** An instance's memory is given back only with the instance, so each job gets its own. */
export async function instantiate() {
  const bindings = newBindings();
  await bindings({ module_or_path: await wasmModule() });
  return bindings;
}
