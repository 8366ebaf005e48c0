// The HTTP API as a Cloudflare Worker, over the engine that the page runs.
//
// All the requests in an isolate share its 128 MB: 80 MiB for the engine, 16 MiB for the bodies
// that are arriving, and 8 MiB for a response, which the runtime copies once.
import { engineMiB, OutOfMemory, withEngine } from "./bounded";
import type { Reactor } from "./reactor";

/** As in internal/api. */
const maxBody = 8 << 20;
const maxArriving = 16 << 20;
const maxResponse = 8 << 20;

class Upload {
  buffer = new Uint8Array();
  /** It goes on counting after the upload is dropped. */
  size = 0;
}

/** The oldest is first, and gives way when there is no room. So does one whose request was cancelled. */
const arriving = new Set<Upload>();
let held = 0;

function drop(upload: Upload): void {
  arriving.delete(upload);
  held -= upload.buffer.length;
  upload.buffer = new Uint8Array();
}

function keep(upload: Upload, piece: Uint8Array): void {
  const { buffer, size } = upload;
  if (size + piece.length > buffer.length) {
    const capacity = Math.min(maxBody, 2 * (size + piece.length));
    held += capacity - buffer.length;
    for (const oldest of arriving) {
      if (held > maxArriving && oldest !== upload && oldest.size > 0) drop(oldest);
    }
    upload.buffer = new Uint8Array(capacity);
    upload.buffer.set(buffer);
  }
  upload.buffer.set(piece, size);
}

/** Reads the body to its end even if it is refused: many clients read nothing until they have sent it all. */
async function receive(request: Request, upload: Upload): Promise<void> {
  arriving.add(upload);
  if (Number(request.headers.get("Content-Length")) > maxBody) drop(upload);
  // Every piece arrives in the same buffer, so that a long body leaves no garbage.
  const reader = request.body?.getReader({ mode: "byob" });
  for (let buffer = new ArrayBuffer(16 << 10); reader; ) {
    const { done, value: piece } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    if (upload.size + piece.length > maxBody) drop(upload);
    if (arriving.has(upload)) keep(upload, piece);
    upload.size += piece.length;
    buffer = piece.buffer;
  }
}

function respond(status: number, body: BodyInit): Response {
  const headers = new Headers({ "Content-Type": "application/json", "X-Content-Type-Options": "nosniff" });
  if (status === 405) headers.set("Allow", "POST");
  if (status === 503) headers.set("Retry-After", "1");
  return new Response(body, { status, headers });
}

function refuse(status: number, code: string, message: string): Response {
  return respond(status, `${JSON.stringify({ error: { code, message }, version: 1 })}\n`);
}

function beyondWorker(what: string): Response {
  return refuse(
    507,
    "memory-limit",
    `${what}. This is a limit of the host, and says nothing of the work: use glasslink serve or the command`,
  );
}

function serve(engine: Reactor, request: Request, upload: Upload): Response {
  // Any call may move the memory.
  const at = (address: number, size: number): Uint8Array => new Uint8Array(engine.memory.buffer, address, size);
  for (const text of [request.method, new URL(request.url).pathname, request.headers.get("Content-Type") ?? ""]) {
    const part = new TextEncoder().encode(text);
    at(engine.request_part(part.length), part.length).set(part);
  }
  // The engine refuses an oversized body by its length alone.
  const size = Math.min(upload.size, maxBody + 1);
  at(engine.request_part(size), size).set(upload.buffer.subarray(0, size));
  engine.serve();
  const reply = (part: number): Uint8Array => at(engine.reply_address(part), engine.reply_size(part));
  if (engine.reply_size(1) > maxResponse)
    return beyondWorker(`the response is over the ${maxResponse >> 20} MiB that this Worker can send`);
  return respond(Number(new TextDecoder().decode(reply(0))), reply(1).slice());
}

export default {
  async fetch(request: Request): Promise<Response> {
    const upload = new Upload();
    try {
      await receive(request, upload);
      if (upload.size <= maxBody && !arriving.has(upload))
        return refuse(503, "busy", "too many requests are under way: try again shortly");
      return withEngine((engine) => serve(engine, request, upload));
    } catch (error) {
      if (error instanceof OutOfMemory)
        return beyondWorker(`the request needs more than the ${engineMiB} MiB of memory that this Worker has for it`);
      return refuse(500, "fault", String(error));
    } finally {
      drop(upload);
    }
  },
};
