// The script of glasslink.html: the page's files are inside it, as internal/bundle writes them.
import { initSync } from "brotli-dec-wasm/web";
import { unbrotli } from "./brotli";
import { Early } from "./early";
import "./panes";
import { type Programs, start } from "./start";
import type { Entry } from "./store";
import { joinPrograms } from "./streams";
import "./terms";

type Bytes = Uint8Array<ArrayBuffer>;

/** Seven bits a character. */
function decode(block: Element): Bytes {
  const text = block.textContent ?? "";
  const bytes = new Uint8Array(Math.floor((text.length * 7) / 8));
  for (let i = 0, filled = 0, bits = 0, count = 0; i < text.length; i++) {
    bits = (bits << 7) | (text.charCodeAt(i) & 0x7f);
    count += 7;
    if (count >= 8) {
      count -= 8;
      bytes[filled++] = bits >> count;
    }
  }
  return bytes;
}

function inside(address: string): Bytes | undefined {
  const block = document.querySelector(`script[data-file="${CSS.escape(address)}"]`);
  return block ? decode(block) : undefined;
}

async function answer(address: string): Promise<Response> {
  const bytes = address.startsWith("course/") ? ofCourse(address) : inside(address);
  return new Response(bytes, { status: bytes ? 200 : 404 });
}

// Browsers can unpack gzip by themselves, but with it the file would be half as large again.
function unpacked(address: string): Bytes {
  const packed = inside(`${address}.br`);
  if (!packed) throw new Error(`this file is cut short: it lacks ${address}`);
  return unbrotli(packed);
}

/** The zips of the built-in lessons and exercises lie end to end, in the order of their index. */
function ofCourse(address: string): Bytes | undefined {
  const index: { ID: string; Size: number }[] = JSON.parse(new TextDecoder().decode(unpacked("course.json")));
  let at = 0;
  for (const { ID, Size } of index) {
    if (address === `course/${ID}.zip`) return unpacked("course").slice(at, at + Size);
    at += Size;
  }
  return undefined;
}

function script(address: string): Blob {
  return new Blob([unpacked(address)], { type: "text/javascript" });
}

function scriptAddress(name: string): string {
  return URL.createObjectURL(script(name));
}

async function programs(): Promise<Programs> {
  const decoder = (await answer("brotli.wasm.gz")).body?.pipeThrough(new DecompressionStream("gzip"));
  initSync({ module: await new Response(decoder).arrayBuffer() });
  const editor = Object.assign(document.createElement("script"), { src: scriptAddress("editor.js") });
  document.head.append(editor);
  const compiling = joinPrograms(unpacked("programs")).map((program: Bytes) => WebAssembly.compile(program));
  const [page, engine] = await Promise.all(compiling);
  return { page, engine, worker: script("worker.js"), course: unpacked("course.json") };
}

function handouts(): Entry[] {
  const blocks = document.querySelectorAll<HTMLElement>('script[data-file^="handouts/"]');
  return Array.from(blocks, (block: HTMLElement): Entry => [block.dataset.file ?? "", decode(block)]);
}

function saveLicences(): void {
  const text = new Blob([unpacked("licenses.txt"), inside("pack/NOTICE.txt") ?? ""]);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(text), download: "licenses.txt" }).click();
}

document.addEventListener("click", (event: MouseEvent): void => {
  if (event.target instanceof Element && event.target.matches('a[href="licenses.txt"]')) {
    event.preventDefault();
    saveLicences();
  }
});

const early = new Early();

// The files come after this script.
document.addEventListener(
  "DOMContentLoaded",
  (): Promise<void> =>
    start({
      early,
      programs,
      fetch: answer,
      script: scriptAddress,
      handouts: handouts(),
      noPack: !inside("pack/manifest.json"),
    }),
);
