// Starts the page's controller, wasm/page, and lends it what has to be script.
import "go:wasm_exec";
import { address, places } from "./address";
import { type Download, download } from "./download";
import { dropped } from "./drop";
import type { Early } from "./early";
import { Engine } from "./engine";
import { framed } from "./framed";
import type { Offline } from "./offline";
import { patch } from "./patch";
import { showFailure } from "./splash";
import { type Entry, noStore, Store } from "./store";
import { terminal } from "./terminal";

/** The page's three programs, and the index of the course that the engine starts with. */
export interface Programs {
  page: WebAssembly.Module;
  engine: WebAssembly.Module;
  worker: Blob;
  course: Uint8Array;
}

/** Where the page's files are: on a web host, or inside the page itself. */
export interface Source {
  early: Early;
  programs(): Promise<Programs>;
  /** With fresh, it passes over any stored copy. */
  fetch(address: string, fresh: boolean, signal?: AbortSignal): Promise<Response>;
  /** Where a script element finds one of the page's scripts. */
  script(name: string): string;
  /** The zips of a teacher's own lessons. */
  handouts?: Entry[];
  offline?: Offline;
  /** Set if the page is known to have no toolchain pack. */
  noPack?: boolean;
  /** Set if the static pages are beside this page. */
  pages?: boolean;
}

export const COURSE_INDEX = "course/index.json";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

async function run(source: Source): Promise<void> {
  if (address.embedded) await framed(address.keys);
  const { page, engine, worker, course } = await source.programs();
  // An embedding neither sees nor touches the student's own work.
  const store = address.embedded ? noStore : new Store();
  const glasslinkHost = {
    // From a blob, a new worker can be started after a deploy has taken its script away.
    engine: new Engine(URL.createObjectURL(worker), engine),
    store,
    circumstances: `${store.tab()}&zone=${-new Date().getTimezoneOffset()}&nopack=${source.noPack ?? false}&pages=${source.pages ?? false}&savedata=${savesData()}`,
    offline: address.embedded ? undefined : source.offline,
    download: (what: Download): Promise<Uint8Array> => download(source.fetch, what),
    // The index may be lent by another frame, and Go takes only this frame's arrays.
    startFiles: [[COURSE_INDEX, new Uint8Array(course)], ...(source.handouts ?? [])],
    early: source.early,
    address,
    places,
    patch,
    print: terminal((): string => source.script("screen.js")),
    dropped,
  };
  Object.assign(globalThis, { glasslinkHost });
  const go = new Go();
  await go.run(await WebAssembly.instantiate(page, go.importObject));
}

export async function start(source: Source): Promise<void> {
  // The controller never returns, unless it cannot go on.
  showFailure(await run(source).then(() => "", String));
}

/** Only Chromium tells. */
function savesData(): boolean {
  return (navigator as { connection?: { saveData?: boolean } }).connection?.saveData ?? false;
}
