// The engine's worker: it runs wasm/engine on the messages of internal/engine/wire.
import { ask, type Parts, type Reactor, start } from "./reactor";

export type { Parts };
export type Answer = { parts: Parts } | { failure: string };

/** The first request brings its module. */
let engine: Promise<Reactor>;

self.onmessage = async ({ data }: MessageEvent<{ module?: WebAssembly.Module; parts: Parts }>): Promise<void> => {
  try {
    if (data.module) engine = start(data.module);
    const parts = ask(await engine, "handle", data.parts);
    self.postMessage({ parts } satisfies Answer, { transfer: parts.map((part) => part.buffer) });
  } catch (error) {
    self.postMessage({ failure: String(error) } satisfies Answer);
  }
};
