// The engine's worker: it runs wasm/engine, and passes messages in and out of its memory.
import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";

/** A message of internal/engine/wire. */
export type Parts = Uint8Array<ArrayBuffer>[];
export type Answer = { parts: Parts } | { failure: string };

interface Engine {
  memory: WebAssembly.Memory;
  request_part(size: number): number;
  handle(): number;
  reply_address(part: number): number;
  reply_size(part: number): number;
}

async function start(module: WebAssembly.Module): Promise<Engine> {
  const log = (): ConsoleStdout => ConsoleStdout.lineBuffered(console.error);
  const wasi = new WASI([], [], [new OpenFile(new File([])), log(), log()], { debug: false });
  const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi.wasiImport });
  const exports = instance.exports as unknown as Engine;
  wasi.initialize({ exports });
  return exports;
}

function ask(engine: Engine, request: Parts): Parts {
  // Addresses past 2 GiB arrive as negative numbers, and any call may move the memory.
  const at = (address: number, size: number): Uint8Array => new Uint8Array(engine.memory.buffer, address >>> 0, size);
  for (const part of request) {
    at(engine.request_part(part.length), part.length).set(part);
  }
  return Array.from({ length: engine.handle() }, (_, i) => at(engine.reply_address(i), engine.reply_size(i)).slice());
}

let engine: Promise<Engine> | undefined;

self.onmessage = async ({ data }: MessageEvent<{ module: WebAssembly.Module; parts: Parts }>): Promise<void> => {
  try {
    engine ??= start(data.module);
    const parts = ask(await engine, data.parts);
    self.postMessage({ parts } satisfies Answer, { transfer: parts.map((part) => part.buffer) });
  } catch (error) {
    self.postMessage({ failure: String(error) } satisfies Answer);
  }
};
