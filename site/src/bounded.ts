// The engine in a memory of bounded size, for a Cloudflare Worker.
//
// A small request can ask for much memory in many ways: padding in a link, compressed sections,
// archives, a program's pages, files and code. One bound on the whole memory covers them all, and
// ends the request, so that no lack of memory here can become a student's mark.
import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";
import module from "./engine.wasm";
import type { Reactor } from "./reactor";
import { translated } from "./translated";

export const engineMiB = 80;
/**
 * The heap is kept to one and a half times what is in use. With one thread, a collection that runs
 * beside the work ends too late for that. GOMEMLIMIT would not do: past it, Go would collect without end.
 */
const environment = ["GOGC=50", "GODEBUG=gcstoptheworld=2"];
const pagesPerMiB = 16;

/** Every engine has this one memory, since a dead engine's own would count until it was collected. */
const memory = new WebAssembly.Memory({ initial: 32 * pagesPerMiB, maximum: engineMiB * pagesPerMiB });
let used = false;
let idle: Reactor | undefined;
let complaints: string[] = [];

export class OutOfMemory extends Error {}

function start(): Reactor {
  if (used) new Uint8Array(memory.buffer).fill(0);
  used = true;
  const log = (): ConsoleStdout => ConsoleStdout.lineBuffered((line) => complaints.push(line));
  const wasi = new WASI([], environment, [new OpenFile(new File([])), log(), log()], { debug: false });
  const instance = new WebAssembly.Instance(module, {
    wasi_snapshot_preview1: wasi.wasiImport,
    translated: translated(() => memory),
    host: { memory },
  });
  const exports = instance.exports as unknown as Reactor;
  wasi.initialize({ exports });
  return exports;
}

/** Runs work, which must not wait, on the engine. */
export function withEngine<T>(work: (engine: Reactor) => T): T {
  // It is put back only if it answers: after a trap, or a cut at the CPU limit, its memory is broken.
  const warm = idle;
  idle = undefined;
  complaints = [];
  try {
    const engine = warm ?? start();
    const result = work(engine);
    idle = engine;
    return result;
  } catch (error) {
    if (!complaints.some((line) => /^fatal error: .*(out of memory|cannot allocate memory)/.test(line))) {
      console.error(complaints.join("\n"));
      throw error;
    }
    // What earlier requests left in the heap must not decide this one.
    if (warm) return withEngine(work);
    throw new OutOfMemory();
  }
}
