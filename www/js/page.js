// Starts the viewer as a whole page, which alone may use the URL and listen on the document.

import { EXAMPLES } from "./built.js";
import { Host, WorkerBlocked } from "./host.js";
import { listenForPlans } from "./inputs.js";
import { rehearse } from "./rehearsal.js";
import { instantiate } from "./runtime.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** What stands in for the viewer: a saved report's summary, or a note of what the page needs. */
const plain = byId("plain");
const savedReport = document.getElementById("saved-report")?.outerHTML;

/** A link that was cut after its `#` or `#v` counts too, so that the page can say so. */
const hasLink = () => location.href.endsWith("#") || /^#v(\d|$)/.test(location.hash);

const bareAddress = () => location.href.split("#")[0];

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
  /**
   * What the reader opened last, which Forward opens again. Its entry in the history holds only the id.
   * @type {{id: number, source: unknown} | undefined}
   */
  chosen;

  /** @param {unknown} source */
  opens(source) {
    this.showsLink = source instanceof Linked;
    if (!this.showsLink && !(source instanceof Saved)) this.#enterInHistory(source);
  }

  /** @type {Host["load"]} */
  async load(source, onProgress, mayAdd) {
    const { title } = document;
    document.title = "nodequake";
    showOnly("viewer");
    try {
      const answer = await super.load(source, onProgress, mayAdd);
      if (answer.Kept) document.title = title;
      return answer;
    } catch (error) {
      // The summary may stand in for its own report where workers are blocked, but never for another plan.
      if (source instanceof Saved && error instanceof WorkerBlocked) showOnly("plain");
      throw error;
    }
  }

  close() {
    this.showsLink = false;
    // The address must not go on describing a plan that is no longer shown.
    if (hasLink() || history.state !== null) history.pushState(null, "", bareAddress());
    document.title = "nodequake";
    super.close();
  }

  /**
   * Gives the reader's plans one entry, so that Back leads to what came before them and not off the site.
   * @param {unknown} source
   */
  #enterInHistory(source) {
    this.chosen = { id: Date.now(), source };
    if (history.state === null) history.pushState(this.chosen.id, "", bareAddress());
    else history.replaceState(this.chosen.id, "", bareAddress());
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
  host.startWorker();
  const bindings = await instantiate();
  const viewer = bindings.mount(byId("viewer"), host);
  const openAddress = () => {
    if (hasLink()) {
      viewer.open(new Linked());
    } else if (host.chosen && history.state === host.chosen.id) {
      viewer.open(host.chosen.source);
    } else {
      // The entry may be that of a plan which the page no longer has.
      history.replaceState(null, "");
      viewer.open(savedReport ? new Saved() : null);
    }
  };
  openAddress();
  if (!hasLink() && !savedReport) void host.warmUp().then((opened) => opened && rehearse(bindings, opened));
  addEventListener("popstate", () => {
    const isOtherFragment = location.hash !== "" && !hasLink();
    if (!isOtherFragment || host.showsLink) openAddress();
  });
  listenForPlans(document.documentElement, {
    onDrop: (source) => viewer.offer(source),
    onPaste: (source) => host.paste(viewer, source),
  });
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
