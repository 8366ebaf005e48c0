// Starts wasm/engine, and passes lists of byte strings in and out of its memory.
import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";
import { translated } from "./translated";

export type Parts = Uint8Array<ArrayBuffer>[];

export interface Reactor {
  memory: WebAssembly.Memory;
  request_part(size: number): number;
  handle(): number;
  serve(): number;
  reply_address(part: number): number;
  reply_size(part: number): number;
}

export async function start(module: WebAssembly.Module): Promise<Reactor> {
  const log = (): ConsoleStdout => ConsoleStdout.lineBuffered(console.error);
  const wasi = new WASI([], [], [new OpenFile(new File([])), log(), log()], { debug: false });
  const instance = await WebAssembly.instantiate(module, {
    wasi_snapshot_preview1: wasi.wasiImport,
    translated: translated(() => exports.memory),
  });
  const exports: Reactor = instance.exports as unknown as Reactor;
  wasi.initialize({ exports });
  return exports;
}

export function ask(engine: Reactor, entry: "handle" | "serve", request: Parts): Parts {
  // Addresses past 2 GiB arrive as negative numbers, and any call may move the memory.
  const at = (address: number, size: number): Uint8Array => new Uint8Array(engine.memory.buffer, address >>> 0, size);
  for (const part of request) {
    at(engine.request_part(part.length), part.length).set(part);
  }
  return Array.from({ length: engine[entry]() }, (_, i) => at(engine.reply_address(i), engine.reply_size(i)).slice());
}
