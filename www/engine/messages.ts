import type { FailureKind } from "./failure.ts";

/** A request of the `guiyi-worker` crate. */
export interface Job {
  name: string;
  request: unknown;
  /** How long it may run before its worker is presumed dead. */
  patienceSeconds: number;
  /** The name of a setting that it does not read. */
  ignores?: string | null;
}

/** The runner that gets an asset may keep or free its bytes. */
export interface Asset {
  name: string;
  bytes: Uint8Array;
}

/** One try at a job, with the asset that the last try asked for. */
export interface Order extends Job {
  asset: Asset | undefined;
}

export type Outcome = { reply: unknown } | { failure: { kind: FailureKind; message: string } };

/** A worker is sent the module once, and then one order at a time. */
export type ToWorker = { module: WebAssembly.Module } | Order;
export type FromWorker = "started" | Outcome;

/** Somewhere to run orders: a worker, or the caller's own thread. */
export interface Runner {
  run(order: Order): Promise<Outcome>;
  stop(): void;
}

export function crashed(message: string): Outcome {
  return { failure: { kind: "crashed", message } };
}
