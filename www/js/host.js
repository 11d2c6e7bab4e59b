// What the viewer asks of its surroundings; src/bin/web/host.rs is the other side.

import { WORKER_SOURCE } from "./built.js";
import { listChosenFolder } from "./folders.js";
import { toInputs } from "./inputs.js";
import { wasmModule } from "./runtime.js";

/** @type {string | undefined} */
let workerUrl;

export class WorkerBlocked extends Error {
  constructor() {
    super("nodequake could not start its worker. The page must allow `worker-src blob:`.");
  }
}

/** One worker. Every question to it settles, even if it fails or is ended. */
class Remote {
  /** @type {Worker} */
  #worker;
  /** @type {Promise<void>} */
  #ready;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  /** @type {Error | undefined} */
  #failure;
  /** @type {(text: string) => void} */
  onProgress = () => {};

  constructor() {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    try {
      this.#worker = new Worker(workerUrl);
    } catch {
      throw new WorkerBlocked();
    }
    this.#worker.onerror = () => this.#fail(new WorkerBlocked());
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#ready = wasmModule().then((module) => this.#worker.postMessage(module));
  }

  /**
   * @param {string} method
   * @param {unknown[]} parameters Each may be a promise.
   * @returns {Promise<any>}
   */
  ask(method, ...parameters) {
    if (this.#failure) return Promise.reject(this.#failure);
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#send(id, method, parameters).catch((error) => reject(error instanceof Error ? error : new Error(String(error))));
    });
  }

  end() {
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#fail(new Error("The plan was closed or replaced."));
  }

  /**
   * @param {number} id
   * @param {string} method
   * @param {unknown[]} promised
   */
  async #send(id, method, promised) {
    const parameters = await Promise.all(promised);
    await this.#ready;
    this.#worker.postMessage({ id, method, parameters });
  }

  /** @param {{id: number, progress?: string, result?: unknown, error?: string}} message */
  #receive({ id, progress, result, error }) {
    if (progress) {
      this.onProgress(progress);
      return;
    }
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(new Error(`nodequake stopped, perhaps out of memory, and has no verdict (${error}).`));
    else waiting?.resolve(result);
  }

  /** @param {Error} failure */
  #fail(failure) {
    this.#failure = failure;
    for (const { reject } of this.#waiting.values()) reject(failure);
    this.#waiting.clear();
  }
}

export class Host {
  isPage = false;
  /** @type {import("./built.js").Example[]} */
  examples = [];
  /** @type {{remote: Remote, opened: Promise<import("./built.js").Opened>} | undefined} */
  #current;
  /** @type {Remote | undefined} */
  #spare;
  /** Whether the viewer shows a report, rather than a drop zone or its progress. */
  showsReport = false;

  /** Starts a worker while the user is still choosing a plan. */
  prepare() {
    this.#spare ??= new Remote();
  }

  /**
   * Each plan gets a new worker, because ending the last is the only way to cancel it and free its memory.
   * @param {unknown} source
   * @param {(text: string) => void} onProgress
   */
  async load(source, onProgress) {
    this.#endWorker();
    const remote = this.#spare ?? new Remote();
    this.#spare = undefined;
    remote.onProgress = onProgress;
    const opened = remote.ask("load", toInputs(source));
    this.#current = { remote, opened };
    const answer = await this.#whileCurrent(remote, opened);
    this.showsReport = !answer.Refused;
    return answer;
  }

  /**
   * A stray paste must not take the report away, so another worker first finds out whether it holds a plan.
   * @param {import("./built.js").Viewer} viewer
   * @param {unknown} source
   */
  async paste(viewer, source) {
    if (!this.showsReport) {
      viewer.open(source);
      return;
    }
    const shown = this.#current;
    const remote = new Remote();
    /** @type {import("./built.js").Opened} */
    const { Refused: errors } = await remote.ask("load", toInputs(source)).catch((error) => ({ Refused: [error] }));
    remote.end();
    if (shown !== this.#current) return;
    if (errors) viewer.refuse_paste(errors.map(({ message }) => message).join(" "));
    else viewer.open(source);
  }

  /** Rejects if the reader chooses none. */
  async chooseFolder() {
    const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
    await new Promise((resolve, reject) => {
      input.addEventListener("change", resolve);
      input.addEventListener("cancel", reject);
      input.click();
    });
    return listChosenFolder(Array.from(input.files ?? []));
  }

  /**
   * Asks the engine on the viewer's behalf.
   * @param {string} method
   * @param {unknown[]} parameters
   * @returns {Promise<any>}
   */
  async ask(method, ...parameters) {
    const { remote } = this.#openPlan();
    return this.#whileCurrent(remote, remote.ask(method, ...parameters));
  }

  /** Waits until the open plan is read. Rejects if it cannot be read, or is closed or replaced first. */
  async report() {
    const { remote, opened } = this.#openPlan();
    const { Refused: errors } = await opened;
    if (errors) throw new Error(errors.map(({ message }) => message).join("\n"));
    return remote.ask("report");
  }

  /** @param {unknown} command */
  run(command) {
    return this.ask("run", command);
  }

  close() {
    this.#endWorker();
  }

  /**
   * Scrolls no further than it takes to show the element.
   * @param {Element} element
   */
  reveal(element) {
    element.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement} element */
  focus(element) {
    element.focus({ preventScroll: true });
  }

  /** @param {string} text */
  async copy(text) {
    await navigator.clipboard.writeText(text);
  }

  #openPlan() {
    if (!this.#current) throw new Error("No plan is open.");
    return this.#current;
  }

  #endWorker() {
    this.#current?.remote.end();
    this.#current = undefined;
    this.showsReport = false;
  }

  /**
   * The viewer must not hear about a plan that it no longer shows, so such an answer never arrives.
   * @param {Remote} remote
   * @param {Promise<any>} answer
   */
  async #whileCurrent(remote, answer) {
    await Promise.allSettled([answer]);
    return remote === this.#current?.remote ? answer : new Promise(() => {});
  }
}
