// Feeds inputs to an engine, one at a time.

const CHUNK_BYTES = 1 << 20;
/** While one stream waits for the browser, another has bytes ready. */
const STREAMS = 4;
const PROGRESS_BYTES = 64 << 20;

/**
 * Passing a file through one small buffer is quicker than reading it whole, and halves the memory.
 * @param {Blob} blob
 * @returns {AsyncGenerator<Uint8Array, void, void>}
 */
async function* chunksOf(blob) {
  // Older versions of Safari cannot reuse a buffer.
  if (blob.size <= CHUNK_BYTES || !("ReadableStreamBYOBReader" in globalThis)) {
    return yield new Uint8Array(await blob.arrayBuffer());
  }
  const reader = blob.stream().getReader({ mode: "byob" });
  for (let buffer = new ArrayBuffer(CHUNK_BYTES); ; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    yield value;
    buffer = value.buffer;
  }
}

/**
 * Hands over the chunks in any order. A part that cannot be read is left out.
 * @param {Blob} blob
 * @param {(chunk: Uint8Array, offset: number) => void} take
 */
async function readBlob(blob, take) {
  const length = Math.max(Math.ceil(blob.size / STREAMS), CHUNK_BYTES);
  const readPart = async (/** @type {number} */ offset) => {
    for await (const chunk of chunksOf(blob.slice(offset, offset + length))) {
      take(chunk, offset);
      offset += chunk.length;
    }
  };
  // A part that outlived a failed one would write into the next input.
  await Promise.allSettled(Array.from({ length: Math.ceil(blob.size / length) }, (_, part) => readPart(part * length)));
}

/**
 * @param {import("./built.js").Engine} engine
 * @param {import("./built.js").Input[]} inputs
 * @param {(text: string) => void} onProgress
 */
export async function readInto(engine, inputs, onProgress) {
  if (inputs.length === 0) engine.refuse("", "No plan was found there.");
  for (const [index, input] of inputs.entries()) {
    const content = typeof input.content === "string" ? new TextEncoder().encode(input.content) : input.content;
    const size = content instanceof Blob ? content.size : content.length;
    if (!engine.begin(input.name, size)) continue;
    const place = inputs.length > 1 ? `${index + 1} of ${inputs.length}: ` : "";
    const label = `${place}${input.name}${size >= 1e6 ? ` (${Math.round(size / 1e6)} MB)` : ""}`;
    onProgress(`Reading ${label}`);
    let [read, told] = [0, 0];
    const take = (/** @type {Uint8Array} */ chunk, /** @type {number} */ offset) => {
      engine.write(chunk, offset);
      read += chunk.length;
      if (read - told >= PROGRESS_BYTES) onProgress(`Reading ${label}, ${Math.round(((told = read) / size) * 100)}%`);
    };
    if (content instanceof Blob) await readBlob(content, take);
    else take(content, 0);
    if (read !== size) {
      engine.refuse(input.name, "The browser could not read it. Was it moved or changed after it was chosen?");
      continue;
    }
    if (told > 0) onProgress(`Parsing ${label}`);
    engine.end(input.name);
  }
}
