// Starts the page's controller, wasm/page, and lends it what has to be script.
import "go:wasm_exec";
import "./editor";
import { download } from "./download";
import { dropped } from "./drop";
import { Engine } from "./engine";
import { patch } from "./patch";
import { Store } from "./store";

/** The names of the files beside this script, which the site builder fills in. */
declare const ASSETS: { page: string; engine: string; worker: string };

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

const here: string = (document.currentScript as HTMLScriptElement).src;

// Not compileStreaming, which fails on a host that does not know wasm's media type.
async function compile(name: string): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(name, here));
  if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function boot(): Promise<void> {
  const [page, engine] = await Promise.all([compile(ASSETS.page), compile(ASSETS.engine)]);
  const glasslinkHost = {
    engine: new Engine(new URL(ASSETS.worker, here), engine),
    store: new Store(),
    patch,
    dropped,
    download,
  };
  Object.assign(globalThis, { glasslinkHost });
  const go = new Go();
  await go.run(await WebAssembly.instantiate(page, go.importObject));
}

// The controller never returns, unless it cannot go on.
boot()
  .then(() => "", String)
  .then((reason: string): void => {
    document.documentElement.dataset.state = "broken";
    (document.getElementById("broken-reason") as HTMLElement).textContent = reason;
  });
