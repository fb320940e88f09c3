// Modules that `scripts/site/bundle.mjs` resolves.

/** wasm-bindgen's bindings of `www/worker/src/bin/engine.rs`, or of the starter. */
declare module "guiyi:engine" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export class Session {
    supply(name: string, bytes: Uint8Array): void;
    answer(name: string, request: unknown): unknown;
    free(): void;
  }
}

/** wasm-bindgen's bindings of the page. Initializing it mounts the page. */
declare module "guiyi:page" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

/** `web-worker.ts`, bundled for the npm package. */
declare const WORKER_SCRIPT: string;
