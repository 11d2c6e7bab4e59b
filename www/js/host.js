// What the viewer asks of its surroundings; src/bin/web/host.rs is the other side.

import { WORKER_SOURCE } from "./built.js";
import { toInputs } from "./inputs.js";
import { wasmModule } from "./runtime.js";

/** @type {string | undefined} */
let workerUrl;

/** One worker. Once it is ended, what was asked of it is never answered. */
class Remote {
  #worker = new Worker((workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }))));
  #ready = wasmModule().then((module) => this.#worker.postMessage(module));
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #asked = 0;
  /** @type {Error | undefined} */
  #failure;
  /** @type {(text: string) => void} */
  onProgress = () => {};

  constructor() {
    this.#worker.onerror = () => {
      const failure = new Error("nodequake could not start its worker. The page must allow `worker-src blob:`.");
      this.#failure = failure;
      this.#waiting.forEach(({ reject }) => reject(failure));
    };
    this.#worker.onmessage = ({ data: { id, progress, result, error } }) => {
      if (progress) return this.onProgress(progress);
      const waiting = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) waiting?.reject(new Error(`nodequake stopped, perhaps out of memory, and has no verdict (${error}).`));
      else waiting?.resolve(result);
    };
  }

  /**
   * @param {string} method
   * @param {unknown[]} parameters
   */
  async ask(method, ...parameters) {
    parameters = await Promise.all(parameters);
    await this.#ready;
    if (this.#failure) throw this.#failure;
    const id = ++this.#asked;
    this.#worker.postMessage({ id, method, parameters });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  end() {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }
}

export class Host {
  isPage = false;
  /** @type {import("./built.js").Example[]} */
  examples = [];
  /** @type {Remote | undefined} */
  #current;
  /** @type {Remote | undefined} */
  #spare;

  /** Starts a worker ahead of its plan. Gives a made-up report to rehearse with. */
  prepare() {
    return (this.#spare = new Remote()).ask("rehearse").catch(() => undefined);
  }

  /**
   * Each plan gets a new worker: ending the last is the only way to cancel it and free its memory.
   * @param {unknown} source
   * @param {(text: string) => void} onProgress
   */
  async load(source, onProgress) {
    this.#current?.end();
    this.#current = this.#spare ?? new Remote();
    this.#spare = undefined;
    this.#current.onProgress = onProgress;
    return this.ask("load", toInputs(source));
  }

  /**
   * @param {string} method
   * @param {unknown[]} parameters
   * @returns {Promise<any>}
   */
  ask(method, ...parameters) {
    return this.#current?.ask(method, ...parameters) ?? Promise.reject(new Error("No plan is open."));
  }

  /** @param {unknown} command */
  run(command) {
    return this.ask("run", command);
  }

  /** Resolves once the next frame is on screen. */
  painted() {
    return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }

  close() {
    this.#current?.end();
    this.#current = undefined;
  }

  /** @param {string} text */
  async copy(text) {
    await navigator.clipboard.writeText(text);
  }
}
