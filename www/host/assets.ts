// Gets the assets of this version: from the HTML file, the offline copy or the network.

import { free } from "../engine/buffers.ts";
import { GuiyiError } from "../engine/failure.ts";
import { cacheName, type Release, type SiteFile } from "./release.ts";

declare const RELEASE: Release;
export const release: Release = RELEASE;

/** A download that gets no byte for this long has failed. */
const STALL_MS = 30_000;

type Bytes = Uint8Array<ArrayBuffer>;

/** A checked asset. The blob is the offline copy's where there is one, and so takes no memory. */
interface Loaded {
  blob: Blob;
  /** What was read for the check, until it is taken or freed. */
  bytes?: Bytes;
}

const loads = new Map<string, Promise<Loaded>>();
const loaded = new Set<string>();

export const isLoaded = (name: string): boolean => loaded.has(name);

/** A load that failed is tried again. */
function load(name: string, onBytes: (count: number) => void = () => {}): Promise<Loaded> {
  const file = release.assets[name];
  if (!file) return Promise.reject(new GuiyiError("download", `this build has no asset ${name}`));
  let loading = loads.get(name);
  if (!loading) {
    loading = release.embedded ? unpack(name) : retrieve(file, onBytes);
    loads.set(name, loading);
    loading.then(
      () => loaded.add(name),
      () => loads.delete(name),
    );
  }
  return loading;
}

function takeBytes(asset: Loaded): Bytes | undefined {
  const { bytes } = asset;
  delete asset.bytes;
  return bytes;
}

/** Starts on an asset that is about to be read. */
export function hurryAsset(name: string, onBytes: (count: number) => void): void {
  load(name, onBytes).catch(() => {});
}

/** Brings an asset to this machine, for whenever it is needed. */
export async function stockAsset(name: string): Promise<void> {
  free(takeBytes(await load(name)));
}

/** An asset's bytes, which nothing else holds. */
export async function readAsset(name: string): Promise<Bytes> {
  const asset = await load(name);
  try {
    return takeBytes(asset) ?? (await bytesOf(asset.blob));
  } catch {
    // To fetch it again now would tell the host what the user is doing.
    throw new GuiyiError("damaged", name);
  }
}

const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());

/** Gzip's own checksum finds a damaged copy of the HTML file. */
async function unpack(name: string): Promise<Loaded> {
  try {
    const element = document.getElementById(`asset-${name}`);
    const packed = await (await fetch(`data:;base64,${element?.textContent}`)).blob();
    const unpacked = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    const blob = await new Response(unpacked).blob();
    element?.remove();
    return { blob };
  } catch {
    throw new GuiyiError("damaged", name);
  }
}

async function retrieve(file: SiteFile, onBytes: (count: number) => void): Promise<Loaded> {
  // Plain HTTP has no caches, and a private window or a full disk may refuse them.
  const kept = await offlineCopy(file)
    .then(async (blob) => blob && { blob, bytes: await bytesOf(blob) })
    .catch(() => undefined);
  if (kept && (await isIntact(kept.bytes, file))) {
    onBytes(file.bytes);
    return kept;
  }
  let bytes = await download(file, "default", onBytes);
  if (!(await isIntact(bytes, file))) {
    // The browser's HTTP cache may be what holds the bad copy.
    bytes = await download(file, "reload", () => {});
    if (!(await isIntact(bytes, file))) throw new GuiyiError("damaged", file.path);
  }
  const blob = new Blob([bytes]);
  const stored = await store(file, blob).catch(() => undefined);
  return { blob: stored ?? blob, bytes };
}

async function offlineCopy(file: SiteFile): Promise<Blob | undefined> {
  return (await caches.match(file.path, { cacheName: cacheName() }))?.blob();
}

async function store(file: SiteFile, blob: Blob): Promise<Blob | undefined> {
  await (await caches.open(cacheName())).put(file.path, new Response(blob));
  return offlineCopy(file);
}

/** The file, or nothing if the server has a longer one. */
async function download(
  file: SiteFile,
  cache: RequestCache,
  onBytes: (count: number) => void,
): Promise<Bytes> {
  const [stall, bytes] = [new AbortController(), new Uint8Array(file.bytes)];
  let timer = setTimeout(() => stall.abort(), STALL_MS);
  let length = 0;
  const write = (chunk: Bytes): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stall.abort(), STALL_MS);
    if (length + chunk.length <= bytes.length) bytes.set(chunk, length);
    length += chunk.length;
    onBytes(chunk.length);
  };
  try {
    const response = await fetch(file.path, { cache, signal: stall.signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    await response.body?.pipeTo(new WritableStream({ write }));
    return bytes.subarray(0, length > bytes.length ? 0 : length);
  } catch (error) {
    throw new GuiyiError("download", `${file.path}: ${(error as Error).message}`);
  } finally {
    clearTimeout(timer);
  }
}

/** Whether the bytes have the file's hash. */
async function isIntact(bytes: Bytes, { integrity }: SiteFile): Promise<boolean> {
  if (crypto.subtle) {
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    return `sha256-${btoa(String.fromCharCode(...hash))}` === integrity;
  }
  // Plain HTTP has no `crypto.subtle`, so there fetch does the hashing.
  const url = URL.createObjectURL(new Blob([bytes]));
  try {
    await (await fetch(url, { integrity })).body?.cancel();
    return true;
  } catch {
    return false;
  } finally {
    URL.revokeObjectURL(url);
  }
}
