// The HTTP API as a Cloudflare Worker, over the same engine.wasm that the page runs.
import module from "./engine.wasm";
import { ask, type Reactor, start } from "./reactor";

/** One byte more than internal/api takes, so that it can refuse the request itself. */
const enough = (8 << 20) + 1;
/** A wasm memory never shrinks, and an isolate has 128 MB. */
const roomy = 64 << 20;

let idle: Reactor | undefined;

async function readBody(request: Request): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  const reader = request.body?.getReader();
  for (let size = 0; reader && size < enough; ) {
    const { value } = await reader.read();
    if (!value) break;
    pieces.push(value);
    size += value.length;
  }
  return new Uint8Array(await new Blob(pieces).slice(0, enough).arrayBuffer());
}

function respond(status: number, body: BodyInit): Response {
  const headers = new Headers({ "Content-Type": "application/json", "X-Content-Type-Options": "nosniff" });
  if (status === 405) headers.set("Allow", "POST");
  return new Response(body, { status, headers });
}

export default {
  async fetch(request: Request): Promise<Response> {
    const head = [request.method, new URL(request.url).pathname, request.headers.get("Content-Type") ?? ""];
    const parts = [...head.map((text) => new TextEncoder().encode(text)), await readBody(request)];
    try {
      // It is put back only if it answers: after a trap, or a cut at the CPU limit, its memory is broken.
      const engine = idle ?? (await start(module));
      idle = undefined;
      const [status, body] = ask(engine, "serve", parts);
      if (engine.memory.buffer.byteLength < roomy) idle = engine;
      return respond(Number(new TextDecoder().decode(status)), body);
    } catch (error) {
      return respond(500, JSON.stringify({ version: 1, error: { code: "fault", message: String(error) } }));
    }
  },
};
