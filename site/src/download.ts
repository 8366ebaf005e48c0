// Fetches a file of the site. The browser gunzips several times faster than wasm does, and
// while the rest is still on its way.
import type { Source } from "./start";

type Chunk = Uint8Array<ArrayBuffer>;

export interface Download {
  address: string;
  /** Passes over the browser's cached copy. */
  fresh: boolean;
  gzipped: boolean;
  /** The size of the content, if it is known. A compiler then needs no room for a second copy. */
  expected?: number;
  progress(received: number): void;
}

/** How many milliseconds a download may go without a byte. A later request can then begin afresh. */
const PATIENCE = 30_000;

export function download(get: Source["fetch"], what: Download): Promise<Chunk> {
  const giveUp = new AbortController();
  let timer: number | undefined;
  return new Promise<Chunk>((resolve, reject): void => {
    const wait = (): void => {
      clearTimeout(timer);
      timer = setTimeout((): void => {
        reject("no connection");
        giveUp.abort();
      }, PATIENCE);
    };
    const progress = (received: number): void => {
      if (giveUp.signal.aborted) return;
      wait();
      what.progress(received);
    };
    wait();
    receive(get, { ...what, progress }, giveUp.signal).then(resolve, reject);
  }).finally((): void => clearTimeout(timer));
}

async function receive(
  get: Source["fetch"],
  { address, fresh, gzipped, expected, progress }: Download,
  signal: AbortSignal,
): Promise<Chunk> {
  // The browser's own error is a TypeError that gives no cause.
  const response = await get(address, fresh, signal).catch((): never => {
    throw "no connection";
  });
  if (!response.ok || !response.body) throw `HTTP ${response.status}`;
  let received = 0;
  const counter = new TransformStream<Chunk, Chunk>({
    transform(chunk: Chunk, out: TransformStreamDefaultController<Chunk>): void {
      received += chunk.length;
      progress(received);
      out.enqueue(chunk);
    },
  });
  const counted = response.body.pipeThrough(counter);
  const content = gzipped ? counted.pipeThrough<Chunk>(new DecompressionStream("gzip")) : counted;
  // A Response would word every failure of its stream as "Failed to fetch".
  let whole = new Uint8Array(expected ?? 0);
  let size = 0;
  const write = (chunk: Chunk): void => {
    if (size + chunk.length > whole.length) {
      const earlier = whole;
      whole = new Uint8Array(2 * size + chunk.length);
      whole.set(earlier);
    }
    whole.set(chunk, size);
    size += chunk.length;
  };
  await content.pipeTo(new WritableStream({ write }));
  return size === whole.length ? whole : whole.slice(0, size);
}

/** One response that reads as several in turn, or the first of them that failed. */
export function inSequence(responses: Response[]): Response {
  const failed = responses.find((response: Response): boolean => !response.ok);
  if (failed) return failed;
  const { readable, writable } = new TransformStream<Chunk, Chunk>();
  const copy = async (): Promise<void> => {
    for (const { body } of responses) await body?.pipeTo(writable, { preventClose: true });
    await writable.close();
  };
  copy().catch((): void => {}); // the reader meets the same failure
  return new Response(readable);
}
