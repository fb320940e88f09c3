import { buffersOf } from "./buffers.ts";
import { crashed, type FromWorker, type Outcome, type Runner, type ToWorker } from "./messages.ts";

/** What a browser's worker and Node's have in common. */
export interface Thread {
  postMessage(message: ToWorker, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
}

export type Spawn = (
  onMessage: (message: FromWorker) => void,
  onError: (message: string) => void,
) => Thread;

/** The share of a job's patience within which an idle worker must take it up. */
const START_SHARE = 0.25;

/** Runs orders on a new thread. A killed worker raises no event, so silence counts as death. */
export async function runOnThread(
  spawn: Spawn,
  module: WebAssembly.Module | Promise<WebAssembly.Module>,
): Promise<Runner> {
  let settle: (outcome: Outcome) => void = () => {};
  let patienceSeconds = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const finish = (outcome: Outcome): void => {
    clearTimeout(timer);
    settle(outcome);
  };
  const wait = (seconds: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => finish(crashed("the worker stopped answering")), seconds * 1000);
  };
  const thread = spawn(
    (message) => (message === "started" ? wait(patienceSeconds) : finish(message)),
    (message) => finish(crashed(message)),
  );
  try {
    // The thread starts up while the module is still being read and compiled.
    thread.postMessage({ module: await module }, []);
  } catch (error) {
    thread.terminate();
    throw error;
  }
  return {
    run: (order) =>
      new Promise((resolve) => {
        thread.postMessage(order, buffersOf(order.asset));
        settle = resolve;
        patienceSeconds = order.patienceSeconds;
        wait(patienceSeconds * START_SHARE);
      }),
    stop() {
      thread.terminate();
      finish(crashed("the worker was stopped"));
    },
  };
}

/**
 * Starts browser workers from a blob. Unlike one loaded by URL, such a worker inherits the page's
 * Content-Security-Policy, and starts under file://.
 */
export function spawnFromBlob(script: string): Spawn {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return (onMessage, onError) => {
    const worker = new Worker(url);
    worker.onmessage = (event) => onMessage(event.data);
    worker.onmessageerror = () => onError("a reply could not be read");
    worker.onerror = (event) => {
      // Left alone, the error is printed on the console, with any text that it quotes.
      event.preventDefault();
      onError(event.message ?? "the worker could not start");
    };
    return worker;
  };
}
