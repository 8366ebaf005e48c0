// Keeps the engine's state in the browser. Tabs share it as two terminals share a home
// folder: each writes only what it changed, and hears at once what the others changed.
import { type IDBPDatabase, openDB } from "idb";

/** A name and its bytes, or null where the name is to be forgotten. */
export type Entry = [string, Uint8Array | null];

const TABLE = "kept";

function openDatabase(): Promise<IDBPDatabase> {
  return openDB("glasslink", 1, { upgrade: (db: IDBPDatabase): unknown => db.createObjectStore(TABLE) });
}

/** Whether no earlier visit has left anything. In a browser that allows no storage, none has. */
export async function isStoreEmpty(): Promise<boolean> {
  try {
    const database = await openDatabase();
    return (await database.count(TABLE).finally((): void => database.close())) === 0;
  } catch {
    return true;
  }
}

export class Store {
  private readonly tabs = new BroadcastChannel("glasslink saved");
  private database: Promise<IDBPDatabase> | undefined;

  private open(): Promise<IDBPDatabase> {
    this.database ??= openDatabase();
    return this.database;
  }

  /** Reads some names, or with none all that there are. */
  async load(wanted: string[]): Promise<Entry[]> {
    const { store } = (await this.open()).transaction(TABLE);
    if (wanted.length > 0) {
      return Promise.all(wanted.map(async (name): Promise<Entry> => [name, (await store.get(name)) ?? null]));
    }
    const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
    return names.map((name, i) => [String(name), values[i]]);
  }

  async save(entries: Entry[]): Promise<void> {
    const { store, done } = (await this.open()).transaction(TABLE, "readwrite");
    await Promise.all([done, ...entries.map(([name, data]) => (data ? store.put(data, name) : store.delete(name)))]);
    this.tabs.postMessage(entries.map(([name]) => name));
  }

  /** Calls back with the names that other tabs have saved. */
  watch(changed: (names: string[]) => void): void {
    this.tabs.onmessage = ({ data }: MessageEvent<string[]>): void => changed(data);
  }

  /** Asks the browser never to clear the store by itself. Over plain HTTP there is no way to ask. */
  async persist(): Promise<boolean> {
    return isSecureContext && navigator.storage.persist();
  }

  /** Names this load of the page, and the one that it was reloaded or duplicated from, as arguments for the engine. */
  tab(): string {
    try {
      const formerTab = sessionStorage.glasslinkTab ?? "";
      sessionStorage.glasslinkTab = Math.random().toString(36).slice(2);
      return `tab=${sessionStorage.glasslinkTab}&formertab=${formerTab}`;
    } catch {
      return ""; // the browser allows no storage, as the first save will say
    }
  }
}

/** A store that forgets. */
export const noStore: Pick<Store, "load" | "save" | "watch" | "persist" | "tab"> = {
  load: async (): Promise<Entry[]> => [],
  save: async (): Promise<void> => {},
  watch: (): void => {},
  persist: async (): Promise<boolean> => true,
  tab: (): string => "",
};
