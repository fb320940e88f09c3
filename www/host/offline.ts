// The page's side of the offline copy.

import { release } from "./assets.ts";
import { cacheName } from "./release.ts";

/** The twin of `Offline` in `www/page/src/host.rs`. */
export type Offline = "preparing" | "ready" | "updated" | "unavailable";

/** Whether this page came from the offline copy. */
export function hasOfflineCopy(): boolean {
  try {
    return Boolean(navigator.serviceWorker?.controller);
  } catch {
    // Where storage is denied, so is the question.
    return false;
  }
}

/** Installs the service worker, and reports each change of the offline copy. */
export async function keepOffline(report: (state: Offline) => void): Promise<void> {
  if (release.embedded) return report("ready");
  try {
    const { serviceWorker } = navigator;
    const check = async (): Promise<void> => {
      report(await ask((await serviceWorker.ready).active));
    };
    serviceWorker.addEventListener("controllerchange", check);
    // With the server gone this fails, and the worker of an earlier visit stays in charge.
    const registration = await serviceWorker
      .register("sw.js", { updateViaCache: "none" })
      .catch(() => serviceWorker.getRegistration());
    if (!registration) return report("unavailable");
    if (!registration.active) {
      registration.installing?.addEventListener("statechange", function () {
        if (this.state === "redundant") report("unavailable");
      });
    }
    registration.update().catch(() => {});
    await check();
  } catch {
    report("unavailable");
  }
}

declare const VERSION: string;

/** Has the worker mend any gap in its copy, and tells what that copy means for this page. */
function ask(worker: ServiceWorker | null): Promise<Offline> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<{ version: string; complete: boolean }>) => {
      if (!data.complete) resolve("unavailable");
      else resolve(data.version === VERSION ? "ready" : "updated");
    };
    worker?.postMessage(null, [port2]);
  });
}

/** Removes the offline copy of the program. */
export async function removeOfflineCopy(): Promise<void> {
  const registration = await navigator.serviceWorker?.getRegistration();
  if (registration?.scope === new URL(".", location.href).href) await registration.unregister();
  await globalThis.caches?.delete(cacheName());
}
