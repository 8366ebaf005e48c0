// The script of index.html: the page's files are on a web host.
import "./editor";
import { Offline } from "./offline";
import { type Programs, start } from "./start";

/** What internal/sitebuild says of this build. Addresses are relative to the page. */
export interface Build {
  id: string;
  /** The files that are named by their contents, under their plain names. */
  hashed: Record<string, string>;
  /** The size of each file that the page may ask for. */
  sizes: Record<string, number>;
}

const build: Build = JSON.parse((document.getElementById("build") as HTMLElement).textContent ?? "");

async function download(name: string): Promise<Blob> {
  const response = await fetch(build.hashed[name], { cache: "force-cache" });
  if (response.ok) return response.blob();
  // The cache may have kept a failure.
  const again = await fetch(build.hashed[name], { cache: "reload" });
  if (!again.ok) throw new Error(`${again.url}: HTTP ${again.status}`);
  return again.blob();
}

// Not compileStreaming, which fails on a host that does not know wasm's media type.
async function compile(name: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await (await download(name)).arrayBuffer());
}

async function load(): Promise<Programs> {
  const [page, engine, worker] = await Promise.all([
    compile("page.wasm"),
    compile("engine.wasm"),
    download("worker.js"),
  ]);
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
  fetch: (address: string, fresh: boolean): Promise<Response> =>
    fetch(build.hashed[address] ?? address, { cache: fresh ? "reload" : "default" }),
  offline: new Offline(build),
});
