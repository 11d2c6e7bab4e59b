// Draws a small report where nobody sees it. The browser then compiles the viewer's code while it would be idle,
// and not between the worker's answer and the first real verdict.

import { Host } from "./host.js";

/** Hands the viewer one answer, and lets nothing that it does reach the page. */
class RehearsalHost extends Host {
  onShown = () => {};

  /** @param {unknown} opened */
  async load(opened) {
    return opened;
  }

  run() {
    return new Promise(() => {});
  }

  shown() {
    this.onShown();
  }
}

/**
 * @param {import("./built.js").Bindings} bindings
 * @param {import("./built.js").Opened} opened
 */
export function rehearse(bindings, opened) {
  const host = new RehearsalHost();
  const viewer = bindings.mount(document.createElement("div"), host);
  // The viewer draws only after it has told the host.
  host.onShown = () => setTimeout(() => viewer.destroy());
  viewer.open(opened);
}
