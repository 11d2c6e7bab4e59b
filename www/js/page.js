// Starts the viewer as a whole page, which alone may use the URL and listen on the document.

import { EXAMPLES } from "./built.js";
import { Host } from "./host.js";
import { listenForPlans } from "./inputs.js";
import { instantiate } from "./runtime.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

const hasLink = () => /^#v\d/.test(location.hash);

/** A link in the address bar. It is told from other sources by its class. */
class Linked {
  name = "link";
  content = location.hash;
}

class PageHost extends Host {
  isPage = true;
  examples = EXAMPLES;
  /** The page as it was before the viewer drew on it, from which a saved report is made. */
  #untouched = document.documentElement.cloneNode(true);

  /** @type {Host["load"]} */
  load(source, onProgress) {
    if (!(source instanceof Linked)) this.#forgetLink();
    document.title = "nodequake";
    return super.load(source, onProgress);
  }

  close() {
    this.#forgetLink();
    document.title = "nodequake";
    super.close();
  }

  /** The address must not go on describing a plan that is no longer shown. */
  #forgetLink() {
    if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  }

  /**
   * @param {boolean} minimal
   * @param {boolean} toSelection
   */
  link(minimal, toSelection) {
    // A query string may hold a token, as in the address of a CI artifact.
    return this.ask("link", location.href.split(/[?#]/)[0], minimal, toSelection);
  }

  async save() {
    const page = `<!doctype html>\n${/** @type {Element} */ (this.#untouched).outerHTML}`;
    const file = new Blob([await this.ask("saved", page)], { type: "text/html" });
    const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "nodequake-report.html" });
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
  }

  /**
   * @param {string} verdict
   * @param {string | undefined} caveat
   */
  shown(verdict, caveat) {
    // A saved report's plain summary stays until now: where workers are blocked, that is for good.
    document.getElementById("plain")?.remove();
    byId("viewer").hidden = false;
    document.title = `${caveat ?? verdict.replaceAll("_", " ")} · nodequake`;
  }

  selected() {}

  failed() {}
}

async function startPage() {
  const host = new PageHost();
  const plain = byId("plain");
  const saved = document.getElementById("saved-report");
  plain.hidden = !saved;
  try {
    const bindings = await instantiate();
    const viewer = bindings.mount(byId("viewer"), host);
    byId("viewer").hidden = saved !== null;
    if (hasLink()) viewer.open(new Linked());
    else if (saved) viewer.open({ name: "saved report", content: saved.outerHTML });
    else void host.prepare().then((opened) => opened && drawUnseen(bindings, opened));
    addEventListener("hashchange", () => hasLink() && viewer.open(new Linked()));
    listenForPlans(document.documentElement, (source) => viewer.open(source));
  } catch (error) {
    plain.hidden = false;
    throw error;
  }
}

/**
 * Draws a report where nobody sees it, so that code is compiled and fonts are loaded before the first real one.
 * @param {import("./built.js").Bindings} bindings
 * @param {unknown} opened
 */
function drawUnseen(bindings, opened) {
  const stage = document.body.appendChild(document.createElement("div"));
  Object.assign(stage.style, { position: "fixed", inset: "0", visibility: "hidden" });
  const root = Object.assign(document.createElement("div"), { className: "nodequake" });
  stage.attachShadow({ mode: "closed" }).append(byId("styles").cloneNode(true), root);
  const clear = () => {
    viewer.destroy();
    stage.remove();
  };
  const viewer = bindings.mount(root, { load: async () => opened, painted: async () => {}, shown: () => setTimeout(clear, 100) });
  viewer.open(opened);
}

void startPage();
