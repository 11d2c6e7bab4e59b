// <nodequake-plan>: the viewer in a shadow root, for other people's pages.

import { STYLES } from "./built.js";
import { Host } from "./host.js";
import { listenForPlans } from "./inputs.js";
import { instantiate } from "./runtime.js";

class ElementHost extends Host {
  /** @param {HTMLElement} element */
  constructor(element) {
    super();
    /** Listeners run after the viewer's own update, so they may set `plan` again. */
    this.emit = (/** @type {string} */ type, /** @type {object} */ detail) =>
      queueMicrotask(() => element.dispatchEvent(new CustomEvent(type, { detail })));
  }

  /**
   * @param {string} verdict
   * @param {string | undefined} caveat
   * @param {string} headline
   */
  shown(verdict, caveat, headline) {
    this.emit("load", { verdict, caveat: caveat ?? null, headline });
  }

  /**
   * @param {string | undefined} plan
   * @param {string | undefined} address
   */
  selected(plan, address) {
    this.emit("select", { plan: plan ?? null, address: address ?? null });
  }

  /** @param {string} message */
  failed(message) {
    this.emit("error", { message });
  }
}

/** Made on demand, since a server has no HTMLElement to extend. */
function elementClass() {
  const styles = new CSSStyleSheet();
  styles.replaceSync(`:host { display: block; color-scheme: light dark } :host([hidden]) { display: none } ${STYLES}`);

  return class extends HTMLElement {
    #host = new ElementHost(this);
    #shadow = this.attachShadow({ mode: "open" });
    /** @type {unknown} */
    #plan = null;
    /** @type {import("./built.js").Viewer | undefined} */
    #viewer;
    /** @type {Promise<void> | undefined} */
    #started;

    get plan() {
      return this.#plan;
    }

    set plan(plan) {
      this.#plan = plan ?? null;
      // The `error` event reports a rejected promise, but the viewer may not have started yet.
      if (plan instanceof Promise) plan.catch(() => {});
      this.#viewer?.open(this.#plan);
    }

    async report() {
      // The element may be moved while it waits, and then it starts again.
      let started;
      do {
        started = this.#started;
        await started;
        // The viewer takes up a new plan in a microtask, so by the next task the host has the newest.
        await new Promise((resolve) => setTimeout(resolve));
      } while (started !== this.#started);
      return this.#host.report();
    }

    connectedCallback() {
      this.#started = this.#start();
    }

    async #start() {
      // A plan set before the element was defined hides the accessor.
      if (Object.hasOwn(this, "plan")) {
        this.#plan = this.plan;
        Reflect.deleteProperty(this, "plan");
      }
      const root = Object.assign(document.createElement("div"), { className: "nodequake" });
      this.#shadow.adoptedStyleSheets = [styles];
      this.#shadow.replaceChildren(root);
      try {
        const bindings = await instantiate();
        if (root.parentNode === null) return;
        this.#viewer = bindings.mount(root, this.#host);
        this.#viewer.open(this.#plan);
        // While the host page supplies the plan, a stray paste must not swap it for another.
        listenForPlans(root, (source) => this.#plan === null && this.#viewer?.open(source));
      } catch (error) {
        root.textContent = `nodequake could not start (${error}).`;
        this.#host.failed(root.textContent);
      }
    }

    disconnectedCallback() {
      this.#viewer?.destroy();
      this.#viewer = undefined;
      this.#host.close();
      this.#shadow.replaceChildren();
    }
  };
}

export function defineElement() {
  if (!customElements.get("nodequake-plan")) customElements.define("nodequake-plan", elementClass());
}
