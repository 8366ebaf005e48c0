// The script of glasslink.html: the page's files are inside it, as internal/bundle writes them.
import { decompress, initSync } from "brotli-dec-wasm/web";
import { type Programs, start } from "./start";

async function inside(address: string): Promise<Response> {
  const block = document.querySelector(`script[data-file="${CSS.escape(address)}"]`);
  return block ? fetch(`data:;base64,${block.textContent}`) : new Response(null, { status: 404 });
}

async function bytes(address: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await inside(address)).arrayBuffer());
}

// Browsers can unpack gzip by themselves, but with it the file would be half as large again.
async function unpacked(address: string): Promise<Uint8Array<ArrayBuffer>> {
  return decompress(await bytes(`${address}.br`)) as Uint8Array<ArrayBuffer>;
}

async function programs(): Promise<Programs> {
  const decoder = (await inside("brotli.wasm.gz")).body?.pipeThrough(new DecompressionStream("gzip"));
  initSync({ module: await new Response(decoder).arrayBuffer() });
  const compile = async (name: string): Promise<WebAssembly.Module> => WebAssembly.compile(await unpacked(name));
  const [page, engine] = await Promise.all([compile("page.wasm"), compile("engine.wasm")]);
  return { page, engine, worker: new Blob([await unpacked("worker.js")], { type: "text/javascript" }) };
}

async function saveLicences(): Promise<void> {
  const text = new Blob([await unpacked("licenses.txt"), await bytes("pack/NOTICE.txt")]);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(text), download: "licenses.txt" }).click();
}

document.addEventListener("click", (event: MouseEvent): void => {
  if (event.target instanceof Element && event.target.matches('a[href="licenses.txt"]')) {
    event.preventDefault();
    saveLicences();
  }
});

// The files come after this script.
document.addEventListener("DOMContentLoaded", (): Promise<void> => start({ programs, fetch: inside }));
