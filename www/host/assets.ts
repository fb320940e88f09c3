// Gets the assets of this version: from the HTML file, the offline copy or the network.

import { GuiyiError } from "../engine/failure.ts";
import { cacheName, type Release, type SiteFile } from "./release.ts";

declare const RELEASE: Release;
export const release: Release = RELEASE;

/** A download that gets no byte for this long has failed. */
const STALL_MS = 30_000;

type Bytes = Uint8Array<ArrayBuffer>;
const loads = new Map<string, Promise<Bytes>>();
const loaded = new Set<string>();

export const isLoaded = (name: string): boolean => loaded.has(name);

/** An asset's checked bytes. They stay in memory; a load that failed is tried again. */
export function loadAsset(
  name: string,
  onBytes: (count: number) => void = () => {},
): Promise<Bytes> {
  const file = release.assets[name];
  if (!file) return Promise.reject(new GuiyiError("download", `this build has no asset ${name}`));
  let load = loads.get(name);
  if (!load) {
    load = release.embedded ? unpack(name) : retrieve(file, onBytes);
    loads.set(name, load);
    load.then(
      () => loaded.add(name),
      () => loads.delete(name),
    );
  }
  return load;
}

/** Gzip's own checksum finds a damaged copy of the HTML file. */
async function unpack(name: string): Promise<Bytes> {
  try {
    const base64 = document.getElementById(`asset-${name}`)?.textContent;
    const packed = await (await fetch(`data:;base64,${base64}`)).blob();
    const unpacked = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(unpacked).arrayBuffer());
  } catch {
    throw new GuiyiError("damaged", name);
  }
}

async function retrieve(file: SiteFile, onBytes: (count: number) => void): Promise<Bytes> {
  // Plain HTTP has no caches, and a private window or a full disk may refuse them.
  const kept = await (async () => caches.match(file.path, { cacheName: cacheName() }))()
    .then(async (response) => response && ifIntact(await response.arrayBuffer(), file))
    .catch(() => undefined);
  if (kept) {
    onBytes(file.bytes);
    return kept;
  }
  let blob = await download(file, "default", onBytes);
  let bytes = await checked(blob, file);
  if (!bytes) {
    // The browser's HTTP cache may be what holds the bad copy.
    blob = await download(file, "reload", () => {});
    bytes = await checked(blob, file);
  }
  if (!bytes) throw new GuiyiError("damaged", file.path);
  await (async () => caches.open(cacheName()))()
    .then((cache) => cache.put(file.path, new Response(blob)))
    .catch(() => {});
  return bytes;
}

/** The bytes, if they have the file's hash. Where there is a cache there is `crypto.subtle`. */
async function ifIntact(bytes: ArrayBuffer, file: SiteFile): Promise<Bytes | undefined> {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const isIntact = `sha256-${btoa(String.fromCharCode(...hash))}` === file.integrity;
  return isIntact ? new Uint8Array(bytes) : undefined;
}

async function download(
  file: SiteFile,
  cache: RequestCache,
  onBytes: (count: number) => void,
): Promise<Blob> {
  const stall = new AbortController();
  let timer = setTimeout(() => stall.abort(), STALL_MS);
  const counter = new TransformStream<Bytes, Bytes>({
    transform(chunk, output) {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), STALL_MS);
      onBytes(chunk.length);
      output.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(file.path, { cache, signal: stall.signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await new Response(response.body?.pipeThrough(counter)).blob();
  } catch (error) {
    throw new GuiyiError("download", `${file.path}: ${(error as Error).message}`);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The blob's bytes, if they have the file's hash. Fetch does the hashing because plain HTTP has no
 * `crypto.subtle`, and does it on a blob because a checked download reports no progress.
 */
async function checked(blob: Blob, file: SiteFile): Promise<Bytes | undefined> {
  const url = URL.createObjectURL(blob);
  try {
    return new Uint8Array(await (await fetch(url, { integrity: file.integrity })).arrayBuffer());
  } catch {
    return undefined;
  } finally {
    URL.revokeObjectURL(url);
  }
}
