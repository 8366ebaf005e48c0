// Keeps the engine's state in the browser. Tabs share it as two terminals share a home
// folder: each writes only what it changed, and hears at once what the others changed.
import { type IDBPDatabase, openDB } from "idb";

/** A name and its bytes, or null where the name is to be forgotten. */
export type Entry = [string, Uint8Array | null];

const TABLE = "kept";

export class Store {
  private readonly tabs = new BroadcastChannel("glasslink");
  private database: Promise<IDBPDatabase> | undefined;

  private open(): Promise<IDBPDatabase> {
    this.database ??= openDB("glasslink", 1, { upgrade: (db: IDBPDatabase): unknown => db.createObjectStore(TABLE) });
    return this.database;
  }

  async load(): Promise<Entry[]> {
    const { store } = (await this.open()).transaction(TABLE);
    const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
    return names.map((name, i) => [String(name), values[i]]);
  }

  async save(entries: Entry[]): Promise<void> {
    this.tabs.postMessage(entries);
    const { store, done } = (await this.open()).transaction(TABLE, "readwrite");
    await Promise.all([done, ...entries.map(([name, data]) => (data ? store.put(data, name) : store.delete(name)))]);
  }

  /** Calls back with what other tabs save. */
  watch(changed: (entries: Entry[]) => void): void {
    this.tabs.onmessage = ({ data }: MessageEvent<Entry[]>): void => changed(data);
  }
}

/** A store that forgets. */
export const noStore: Pick<Store, "load" | "save" | "watch"> = {
  load: async (): Promise<Entry[]> => [],
  save: async (): Promise<void> => {},
  watch: (): void => {},
};
