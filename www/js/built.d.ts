// What src/bin/bundle puts in scope, and the parts of the wasm module's interface that are used.

export interface Engine {
  begin(name: string, bytes: number): boolean;
  write(chunk: Uint8Array, offset: number): void;
  end(name: string): void;
  refuse(name: string, message: string): void;
  report(): import("../report.js").Report;
  open(): unknown;
  run(command: unknown): unknown;
  link(viewerUrl: string, minimal: boolean, toSelection: boolean): unknown;
  saved(page: string): string;
  free(): void;
}

export interface Viewer {
  open(source: unknown): void;
  destroy(): void;
}

export interface Bindings {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  Engine: new () => Engine;
  mount(root: HTMLElement, host: object): Viewer;
}

export interface Input {
  name: string;
  content: Blob | Uint8Array | string;
}

export interface Example {
  title: string;
  blurb: string;
  link: string;
}

/** Bindings with a memory of their own. */
export function newBindings(): Bindings;
/** The module, deflated, in base64. */
export const WASM: string;
export const WORKER_SOURCE: string;
export const STYLES: string;
export const EXAMPLES: Example[];
