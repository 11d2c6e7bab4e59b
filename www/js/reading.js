// Feeds inputs to an engine, one at a time.

/** @typedef {import("./built.js").Engine} Engine */
/** @typedef {import("./built.js").Input} Input */
/** @typedef {(text: string) => void} OnProgress */

const CHUNK_BYTES = 1 << 20;
const PROGRESS_BYTES = 64 << 20;
const UNREADABLE = "The browser could not read it. Was it moved or changed after it was chosen?";

/**
 * A large file passes through one small buffer, so that the memory does not hold it twice.
 * The chunks end early if the browser cannot read the rest.
 * @param {Blob} blob
 * @returns {AsyncGenerator<Uint8Array, void, void>}
 */
async function* chunksOf(blob) {
  try {
    // Older versions of Safari cannot reuse a buffer.
    if (blob.size <= CHUNK_BYTES || !("ReadableStreamBYOBReader" in globalThis)) {
      yield new Uint8Array(await blob.arrayBuffer());
      return;
    }
    const reader = blob.stream().getReader({ mode: "byob" });
    let buffer = new ArrayBuffer(CHUNK_BYTES);
    while (true) {
      const { value, done } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      yield value;
      buffer = value.buffer;
    }
  } catch {
    // The caller counts the bytes, and refuses a file that comes up short.
  }
}

/**
 * @param {Engine} engine
 * @param {Input} input
 * @param {{isInFolder: boolean, place: string, onProgress: OnProgress}} options
 */
async function readFile(engine, { name, content, isRemoval }, { isInFolder, place, onProgress }) {
  if (isRemoval) {
    engine.remove_snapshot(name);
    return;
  }
  if (content === null) {
    engine.refuse(name, UNREADABLE);
    return;
  }
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const size = bytes instanceof Blob ? bytes.size : bytes.length;
  if (!engine.begin(name, size)) return;
  const label = size >= 1e6 ? `${place}${name} (${Math.round(size / 1e6)} MB)` : `${place}${name}`;
  onProgress(`Reading ${label}`);

  let bytesRead = 0;
  let bytesReported = 0;
  for await (const chunk of bytes instanceof Blob ? chunksOf(bytes) : [bytes]) {
    // The engine copies what it is given once more, so it gets no large piece.
    for (let start = 0; start < chunk.length; start += CHUNK_BYTES) engine.write(chunk.subarray(start, start + CHUNK_BYTES));
    bytesRead += chunk.length;
    if (bytesRead - bytesReported >= PROGRESS_BYTES) {
      bytesReported = bytesRead;
      onProgress(`Reading ${label}, ${Math.round((bytesRead / size) * 100)}%`);
    }
  }
  if (bytesRead !== size) {
    engine.refuse(name, UNREADABLE);
    return;
  }
  if (bytesReported > 0) onProgress(`Parsing ${label}`);
  engine.end(name, isInFolder);
}

/**
 * @param {Engine} engine
 * @param {(Input | import("./built.js").Folder)[]} inputs
 * @param {OnProgress} onProgress
 */
export async function readInto(engine, inputs, onProgress) {
  if (inputs.length === 0) engine.refuse("", "No plan was found there.");
  const total = inputs.flatMap((input) => ("files" in input ? input.files : [input])).length;
  let position = 0;
  for (const input of inputs) {
    const isInFolder = "files" in input;
    for (const file of isInFolder ? input.files : [input]) {
      position += 1;
      const place = total > 1 ? `${position} of ${total}: ` : "";
      await readFile(engine, file, { isInFolder, place, onProgress });
    }
    if (isInFolder) {
      engine.end_folder(input.name, input.files.length);
      for (const path of input.skipped) engine.skip(path);
    }
  }
}
