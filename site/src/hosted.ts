// The script of index.html: the page's files are on a web host.
import "./editor";
import { download, joined } from "./download";
import { Offline } from "./offline";
import { type Programs, start } from "./start";

/** What internal/sitebuild says of this build. Addresses are relative to the page. */
export interface Build {
  id: string;
  /** The files that are named by their contents, under their plain names. */
  hashed: Record<string, string>;
  /** The size of each file that the page may ask for. */
  sizes: Record<string, number>;
  /** The plain names of the engine's parts, in order. */
  engine: string[];
  /** Whether the site has the static pages, under learn/. */
  pages: boolean;
}

const build: Build = JSON.parse((document.getElementById("build") as HTMLElement).textContent ?? "");

function fetchFile(address: string, fresh: boolean): Promise<Response> {
  return fetch(build.hashed[address] ?? address, { cache: fresh ? "reload" : "default" });
}

async function load(): Promise<Programs> {
  const bar = document.getElementById("loading") as HTMLProgressElement;
  const get = (address: string): Promise<Uint8Array<ArrayBuffer>> => {
    const progress = (received: number): void => {
      if (address === build.engine[0]) bar.value = received / build.sizes[build.hashed[address]]; // most of the whole
    };
    return download(fetchFile, { address, fresh: false, gzipped: false, progress }).catch((failure: unknown): never => {
      throw `${build.hashed[address]}: ${failure}`;
    });
  };
  // Not compileStreaming, which fails on a host that does not know wasm's media type.
  const compile = async (parts: string[]): Promise<WebAssembly.Module> =>
    WebAssembly.compile(joined(await Promise.all(parts.map(get))));
  const [page, engine, worker] = await Promise.all([compile(["page.wasm"]), compile(build.engine), get("worker.js")]);
  return { page, engine, worker: new Blob([worker], { type: "text/javascript" }) };
}

/** The frames on one page lend each other the programs, so these are fetched and compiled once, cache or no cache. */
function programs(): Promise<Programs> {
  const key = `glasslink-${build.id}`;
  let lent: Promise<Programs> | undefined;
  for (let i = 0; i < parent.length; i++) {
    try {
      lent ??= Reflect.get(parent[i], key);
    } catch {
      // A frame of another origin.
    }
  }
  const own = lent?.catch(load) ?? load();
  Reflect.set(window, key, own);
  return own;
}

start({
  programs,
  fetch: fetchFile,
  script: (name: string): string => build.hashed[name],
  offline: new Offline(build),
  pages: build.pages && navigator.onLine, // the offline copy does not hold them
});
