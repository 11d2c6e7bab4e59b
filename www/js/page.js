// Starts the viewer as a whole page, which alone may use the URL and listen on the document.

import { EXAMPLES } from "./built.js";
import { Host, WorkerBlocked } from "./host.js";
import { listenForPlans } from "./inputs.js";
import { instantiate } from "./runtime.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** What stands in for the viewer: a saved report's summary, or a note of what the page needs. */
const plain = byId("plain");
const savedReport = document.getElementById("saved-report")?.outerHTML;

/** A link that was cut after its `#` or `#v` counts too, so that the page can say so. */
const hasLink = () => location.href.endsWith("#") || /^#v(\d|$)/.test(location.hash);

/** A link in the address bar. It is told from other sources by its class. */
class Linked {
  name = "link";
  content = location.hash || "#";
}

/** The data of the saved report that this page is. */
class Saved {
  name = "saved report";
  content = savedReport;
}

/**
 * The summary is removed and not just hidden, so that a script cannot find its `data-verdict` either.
 * @param {"plain" | "viewer"} part
 */
function showOnly(part) {
  if (part === "plain") document.body.prepend(plain);
  else plain.remove();
  byId("viewer").hidden = part !== "viewer";
}

class PageHost extends Host {
  isPage = true;
  examples = EXAMPLES;
  /** The page as it was before the viewer drew on it, from which a saved report is made. */
  #untouched = document.documentElement.cloneNode(true);

  /** Whether what the viewer shows came from the address bar. */
  showsLink = false;

  /** @type {Host["load"]} */
  async load(source, onProgress) {
    this.showsLink = source instanceof Linked;
    if (!this.showsLink) this.#forgetLink();
    document.title = "nodequake";
    showOnly("viewer");
    try {
      return await super.load(source, onProgress);
    } catch (error) {
      // The summary may stand in for its own report where workers are blocked, but never for another plan.
      if (source instanceof Saved && error instanceof WorkerBlocked) showOnly("plain");
      throw error;
    }
  }

  close() {
    this.showsLink = false;
    this.#forgetLink();
    document.title = "nodequake";
    super.close();
  }

  /** The address must not go on describing a plan that is no longer shown. */
  #forgetLink() {
    if (location.href.includes("#")) history.replaceState(null, "", location.href.split("#")[0]);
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
    document.title = `${caveat ?? verdict.replaceAll("_", " ")} · nodequake`;
  }

  selected() {}

  failed() {
    document.title = "nodequake";
  }
}

/** @param {PageHost} host */
async function startViewer(host) {
  const viewer = (await instantiate()).mount(byId("viewer"), host);
  const openAddress = () => {
    if (hasLink()) viewer.open(new Linked());
    else if (savedReport) viewer.open(new Saved());
    else if (host.showsLink) viewer.open(null);
    else host.prepare();
  };
  openAddress();
  addEventListener("hashchange", () => {
    if (hasLink() || host.showsLink) openAddress();
  });
  listenForPlans(document.documentElement, (source) => viewer.open(source));
}

/** A saved report's summary says nothing about a link that it is opened with. */
function showPlainText() {
  if (hasLink()) plain.textContent = "This link was not read, because nodequake could not start. It needs WebAssembly.";
  showOnly("plain");
}

async function startPage() {
  const host = new PageHost();
  showOnly("viewer");
  try {
    await startViewer(host);
  } catch (error) {
    showPlainText();
    addEventListener("hashchange", showPlainText);
    throw error;
  }
}

void startPage();
