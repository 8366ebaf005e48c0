// A worker that unpacks the page's two programs, as internal/sitebuild/packed.go packed them. That takes as
// long as the rest of a load, so the browser keeps the result for the next one if it can.
import { decompress, initSync } from "brotli-dec-wasm/web";
import { joinPrograms } from "./streams";

type Bytes = Uint8Array<ArrayBuffer>;

/** Where the unpacked programs are kept. The address is that of the packed ones, which names their contents. */
export interface Keeping {
  cacheName: string;
  address: string;
}

export interface Packed {
  programs: Bytes;
  decoder: Bytes;
  keeping?: Keeping;
}

export type Unpacked = { programs: Bytes[] } | { failure: string };

const NAMES: string[] = ["page", "engine"];
/** With fewer free bytes than this, the room is left for the student's files. */
const LEAST_ROOM = 500e6;

async function kept({ cacheName, address }: Keeping): Promise<Bytes[] | undefined> {
  const programs: Bytes[] = [];
  for (const name of NAMES) {
    const response = await caches.match(`${address}?${name}`, { cacheName });
    if (!response) return undefined;
    programs.push(new Uint8Array(await response.arrayBuffer()));
  }
  return programs;
}

/** It copies the programs before it first waits. Those of an earlier deploy go. */
async function keep({ cacheName, address }: Keeping, programs: Bytes[]): Promise<void> {
  const responses = programs.map((program: Bytes): Response => new Response(program));
  await caches.delete(cacheName);
  const { quota = 0, usage = 0 } = await navigator.storage.estimate();
  if (quota - usage < LEAST_ROOM) return;
  const cache = await caches.open(cacheName);
  await Promise.all(NAMES.map((name: string, i: number) => cache.put(`${address}?${name}`, responses[i])));
}

function answer(programs: Bytes[]): void {
  self.postMessage({ programs } satisfies Unpacked, { transfer: programs.map(({ buffer }) => buffer) });
}

/** Storage may be forbidden, and over plain HTTP there are no caches. Every load then unpacks. */
function ignore(): undefined {}

async function unpack({ programs: packed, decoder, keeping }: Packed): Promise<void> {
  const found = keeping && (await kept(keeping).catch(ignore));
  if (found) return answer(found);
  initSync({ module: decoder });
  const programs = joinPrograms(decompress(packed) as Bytes);
  const writing = keeping && keep(keeping, programs).catch(ignore);
  answer(programs);
  await writing;
}

self.onmessage = async ({ data }: MessageEvent<Packed>): Promise<void> => {
  await unpack(data).catch((error: unknown): void => self.postMessage({ failure: String(error) } satisfies Unpacked));
  self.close(); // wasm never gives memory back
};
