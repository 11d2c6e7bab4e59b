// What the viewer asks of its surroundings; src/bin/web/host.rs is the other side.

import { WORKER_SOURCE } from "./built.js";
import { listChosenFolder } from "./folders.js";
import { Addition, Removal, toInputs } from "./inputs.js";
import { readAndOpen } from "./opening.js";
import { wasmModule } from "./runtime.js";

/** How many of its lines come into view with a row that a link or a finding leads to. */
const LINES_IN_VIEW = 5;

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

  end(reason = "The plan was closed or replaced.") {
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#fail(new Error(reason));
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

/**
 * The inputs whose dialog is open. They are not in the document, so the browser would otherwise collect
 * them as garbage, and what the reader then chooses would never arrive.
 * @type {Set<HTMLInputElement>}
 */
const waitingInputs = new Set();

/**
 * Rejects if the reader chooses none.
 * @param {{multiple?: boolean, webkitdirectory?: boolean}} settings
 */
async function chooseFiles(settings) {
  const input = Object.assign(document.createElement("input"), { type: "file" }, settings);
  waitingInputs.add(input);
  try {
    await new Promise((resolve, reject) => {
      input.addEventListener("change", resolve);
      input.addEventListener("cancel", reject);
      input.click();
    });
  } finally {
    waitingInputs.delete(input);
  }
  return Array.from(input.files ?? []);
}

/**
 * @typedef {object} OpenPlan
 * @property {Remote} remote
 * @property {Promise<import("./built.js").Opened>} opened
 * @property {ReturnType<typeof toInputs>[]} handovers What it was made from, newest first.
 * @property {boolean} [awaitsPlan] They are only snapshots, which the next plan takes up.
 */

export class Host {
  isPage = false;
  /** @type {import("./built.js").Example[]} */
  examples = [];
  /** @type {OpenPlan | undefined} */
  #current;
  /**
   * The last report, while the inputs that are being read may turn out to be bad snapshots.
   * @type {OpenPlan | undefined}
   */
  #setAside;
  /** @type {Remote | undefined} */
  #spare;
  /** Whether the viewer shows a report, rather than a drop zone or its progress. */
  showsReport = false;

  /** Starts the first plan's worker, which can take place while the module is inflated. */
  startWorker() {
    try {
      this.#spare ??= new Remote();
    } catch {
      // The failure shows again when the plan comes.
    }
  }

  /**
   * Has that worker review a small plan, so that its code is compiled while the user is still choosing one.
   * @returns {Promise<import("./built.js").Opened | undefined>}
   */
  async warmUp() {
    return this.#spare?.ask("warm_up").catch(() => undefined);
  }

  /**
   * Each plan gets a new worker, because ending the last is the only way to cancel it and free its memory.
   * @param {unknown} source
   * @param {(text: string) => void} onProgress
   * @param {boolean} mayAdd Whether snapshots are added to what is open.
   */
  async load(source, onProgress, mayAdd) {
    const earlier = mayAdd ? this.#current : undefined;
    const setAside = this.showsReport ? earlier : undefined;
    const followsSnapshots = earlier?.awaitsPlan === true;
    if (setAside) this.#current = undefined;
    this.#endWorker();
    this.#setAside = setAside;
    if (!setAside) this.opens(source);

    const remote = this.#spare ?? new Remote();
    this.#spare = undefined;
    remote.onProgress = onProgress;
    const handovers = [toInputs(source), ...(earlier?.handovers ?? [])];
    const options = { canKeepReport: setAside !== undefined, addition: source instanceof Addition ? source : undefined, followsSnapshots };
    const opened = readAndOpen(remote, handovers, options)
      .catch((error) => {
        if (!setAside) throw error;
        return { Kept: [{ name: "", message: String(error?.message ?? error) }] };
      })
      .then((/** @type {import("./built.js").Opened} */ answer) => {
        if (remote === this.#current?.remote) this.#settle(answer, source);
        return answer;
      });
    this.#current = { remote, opened, handovers };
    const [outcome] = await Promise.allSettled([opened]);
    const isKept = outcome.status === "fulfilled" && outcome.value.Kept && this.#current === setAside;
    return isKept ? opened : this.#whileCurrent(remote, opened);
  }

  /**
   * Hears what the viewer now stands for, so that it can be opened again.
   * @type {(source: unknown) => void}
   */
  opens() {}

  /**
   * Keeps one of the two workers.
   * @param {import("./built.js").Opened} answer
   * @param {unknown} source
   */
  #settle(answer, source) {
    const [plan, setAside] = [this.#openPlan(), this.#setAside];
    this.#setAside = undefined;
    this.showsReport = !answer.Refused;
    if (answer.Kept) {
      plan.remote.end();
      this.#current = setAside;
      return;
    }
    setAside?.remote.end();
    if (plan.handovers.length > 1) this.opens([...plan.handovers]);
    else if (setAside) this.opens(source);
    plan.awaitsPlan = answer.Refused !== undefined && plan.handovers.length > 0;
  }

  /**
   * A stray paste must not take the report away, so another worker first finds out what it holds.
   * @param {import("./built.js").Viewer} viewer
   * @param {unknown} source
   * @param {boolean} mayReplace Whether anything but a snapshot is heard.
   */
  async paste(viewer, source, mayReplace = true) {
    if (!this.showsReport) {
      if (mayReplace) viewer.offer(source);
      return;
    }
    const shown = this.#current;
    const remote = new Remote();
    let isSnapshot = false;
    /** @type {{message: string}[] | undefined} */
    let errors;
    try {
      isSnapshot = await remote.ask("read", toInputs(source));
      if (!isSnapshot && mayReplace) errors = (await remote.ask("open")).Refused;
    } catch (error) {
      errors = [/** @type {Error} */ (error)];
    }
    remote.end();
    if (shown !== this.#current) return;
    if (errors) viewer.refuse_paste(errors.map(({ message }) => message).join(" "));
    else if (isSnapshot || mayReplace) viewer.offer(source);
  }

  async chooseFolder() {
    return listChosenFolder(await chooseFiles({ webkitdirectory: true }));
  }

  async chooseSnapshots() {
    return Addition.from(await chooseFiles({ multiple: true }));
  }

  /** @param {string} name */
  removal(name) {
    return new Removal(name);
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

  /**
   * Waits until the open plan is read. Rejects if it cannot be read, or is closed or replaced first.
   * @returns {Promise<import("../report.js").Report>}
   */
  async report() {
    const { remote, opened } = this.#openPlan();
    const { Refused: errors, Kept } = await opened;
    if (Kept) return this.report();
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

  /** Stops a load that has set a report aside. The load then answers that the report is kept. */
  cancel() {
    if (this.#setAside) this.#current?.remote.end("You cancelled the reading. This is the earlier report.");
  }

  /**
   * Scrolls no further than it takes to show the element.
   * @param {Element} element
   */
  reveal(element) {
    element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Element} row */
  revealWithLines(row) {
    let last = row;
    for (let lines = 0; lines < LINES_IN_VIEW && last.nextElementSibling?.matches(".attribute"); lines++) {
      last = last.nextElementSibling;
    }
    this.reveal(last);
    this.reveal(row);
  }

  /** @param {Element} row */
  revealWithFinding(row) {
    this.revealWithLines(row);
    const finding = row.closest(".review")?.querySelector(".finding[open]");
    if (!finding) return;
    this.reveal(finding);
    // Where the window has no room for both, it shows the finding.
    const span = finding.getBoundingClientRect().bottom - row.getBoundingClientRect().top;
    if (span <= innerHeight) this.reveal(row);
  }

  isPlanGiven() {
    return false;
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
    this.#setAside?.remote.end();
    this.#current = undefined;
    this.#setAside = undefined;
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
