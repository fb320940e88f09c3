import init, { Session } from "guiyi:engine";
import { buffersOf, free } from "./buffers.ts";
import { crashed, type FromWorker, type Outcome, type Runner, type ToWorker } from "./messages.ts";

/** The bindings hold one instance, which all sessions on a thread share. */
let instance: Promise<unknown> | undefined;

/** Runs orders on this thread. */
export function runInPlace(module: WebAssembly.Module): Runner {
  instance ??= init({ module_or_path: module });
  const opened = instance.then(() => new Session());
  return {
    async run({ name, request, asset }) {
      try {
        const session = await opened;
        if (asset) session.supply(asset.name, asset.bytes);
        free(asset);
        return { reply: session.answer(name, request) };
      } catch (thrown) {
        // Traps and panics are `Error`s. The engine's own failures are plain objects.
        return thrown instanceof Error ? crashed(thrown.message) : ({ failure: thrown } as Outcome);
      }
    },
    stop: () => void opened.then((session) => session.free()).catch(() => {}),
  };
}

/** A worker's message handler. */
export function serve(
  post: (message: FromWorker, transfer: ArrayBuffer[]) => void,
): (message: ToWorker) => void {
  let runner: Runner | undefined;
  return (message) => {
    if ("module" in message) {
      runner = runInPlace(message.module);
    } else {
      post("started", []);
      void runner?.run(message).then((outcome) => {
        post(outcome, buffersOf(outcome));
        free(message);
      });
    }
  };
}
