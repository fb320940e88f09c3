// The one IndexedDB database that holds the user's data, and word of its changes between tabs.
//
// Everything that the user brought is inside a Blob. A browser keeps each Blob as a file of its
// own and deletes that file, whereas plain values and keys linger in the database's logs.

import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";

const DATABASE = "guiyi";
const STRICT = { durability: "strict" } as const;

type Bytes = Uint8Array<ArrayBuffer>;

interface Schema extends DBSchema {
  /** `about` is JSON, which can be listed without reading the bytes. */
  files: { key: string; value: { about: Blob; bytes: Blob } };
  /** A journal: each entry has the JSON Lines of some edits. Tabs only add to it. */
  decisions: { key: number; value: Blob };
}

/** The twin of `Change` in `www/page/src/storage.rs`. */
export type Change = { edits: Bytes } | "files" | "erased";

const otherTabs = new BroadcastChannel("guiyi.storage");
const tell = (change: Change): void => otherTabs.postMessage(change);
let opening: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  if (!globalThis.indexedDB) throw new DOMException("", "SecurityError");
  opening ??= openDB<Schema>(DATABASE, 2, {
    upgrade(created, oldVersion, _, transaction) {
      if (oldVersion === 1) {
        // Aborting leaves version 1 as it was, and fails the opening.
        transaction.done.catch(() => {});
        convertVersion1(transaction as unknown as Upgrade).catch(() => transaction.abort());
      } else {
        created.createObjectStore("files");
        created.createObjectStore("decisions", { autoIncrement: true });
      }
    },
    // Erasing waits until every tab has let go.
    blocking: (_, __, event) => (event.target as IDBDatabase).close(),
  });
  return opening;
}

const stored = (about: string, bytes: Bytes | string) => ({
  about: new Blob([about]),
  bytes: new Blob([bytes]),
});

type Upgrade = IDBPTransaction<unknown, string[], "versionchange">;

/** Version 1 knew only procedures. Its adapter is dropped: the decisions give all that it held. */
async function convertVersion1(upgrade: Upgrade): Promise<void> {
  const files = upgrade.objectStore("files");
  const [decisions, catalog, mapping, table] = await Promise.all([
    upgrade.objectStore("decisions").getAll(),
    ...["catalog", "mapping", "table"].map(async (key) => (await files.get(key))?.value),
  ]);
  await files.clear();
  const kept = {
    catalog,
    mapping,
    "table/1": table && { ...table.file, columns: { texts: table.columns } },
    "last-table": table && { name: "1", bytes: "" },
  };
  for (const [slot, file] of Object.entries(kept)) {
    if (!file) continue;
    const { bytes, ...about } = file;
    await files.put(stored(JSON.stringify(about), bytes), `procedures/${slot}`);
  }
  upgrade.db.deleteObjectStore("decisions");
  const journal = upgrade.db.createObjectStore("decisions", { autoIncrement: true });
  const lines = decisions.map((record: { value?: string }) => `{"after":${record?.value}}\n`);
  await journal.put(new Blob(lines));
}

const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());

/** What `www/page/src/storage.rs` calls. */
export const storage = {
  /** The key and the `about` of every file. */
  async list(): Promise<[string, string][]> {
    const files = (await database()).transaction("files").store;
    const [keys, values] = await Promise.all([files.getAllKeys(), files.getAll()]);
    const abouts = await Promise.allSettled(values.map(async (file) => file.about.text()));
    return abouts.map((about, at) => [`${keys[at]}`, "value" in about ? about.value : ""]);
  },

  async read(key: string): Promise<[string, Bytes] | undefined> {
    const file = await (await database()).get("files", key);
    return file && Promise.all([file.about.text(), bytesOf(file.bytes)]);
  },

  /** Stores a file or, given none, deletes it. */
  async write(key: string, file: [about: string, bytes: Bytes] | null): Promise<void> {
    const { store, done } = (await database()).transaction("files", "readwrite", STRICT);
    await Promise.all([file ? store.put(stored(...file), key) : store.delete(key), done]);
    tell("files");
  },

  /** The journal's entries with their keys. One that cannot be read is a line that is no JSON. */
  async journal(): Promise<[unknown, Bytes][]> {
    const { store } = (await database()).transaction("decisions");
    const [keys, entries] = await Promise.all([store.getAllKeys(), store.getAll()]);
    const read = (entry: Blob) => bytesOf(entry).catch(() => new TextEncoder().encode("?"));
    return Promise.all(
      entries.map(async (entry, at): Promise<[unknown, Bytes]> => {
        const key = keys[at];
        return [typeof key === "number" ? key : 0, await read(entry)];
      }),
    );
  },

  async append(edits: Bytes): Promise<void> {
    const { store, done } = (await database()).transaction("decisions", "readwrite", STRICT);
    await Promise.all([store.put(new Blob([edits])), done]);
    // Told once stored, so that a tab that is just opening reads them or hears of them.
    tell({ edits });
  },

  /** Puts `edits` in place of the `count` entries up to `last`, unless another tab was quicker. */
  async compact(last: number, count: number, edits: Bytes): Promise<void> {
    const { store, done } = (await database()).transaction("decisions", "readwrite", STRICT);
    const replace = async (range: IDBKeyRange): Promise<void> => {
      if ((await store.count(range)) !== count) return;
      await Promise.all([store.delete(range), store.put(new Blob([edits]), last)]);
    };
    await Promise.all([replace(IDBKeyRange.upperBound(last)), done]);
  },

  /** Whether the browser has promised not to evict the data. With `ask`, it is asked to. */
  async isPersistent(ask: boolean): Promise<boolean> {
    const manager = navigator.storage;
    return (await (ask ? manager?.persist?.() : manager?.persisted?.())?.catch(() => {})) ?? false;
  },

  async erase(): Promise<void> {
    tell("erased");
    // Where storage is denied, there is only the page's memory to clear.
    const exists = await database().then(Boolean, (error) => error.name !== "SecurityError");
    if (exists) await deleteDB(DATABASE);
  },

  watch(callback: (change: Change) => void): void {
    otherTabs.addEventListener("message", ({ data }) => callback(data));
  },
};
