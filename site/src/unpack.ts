// A worker that unpacks the page's two programs, as internal/sitebuild/packed.go packed them, unless they were kept.
import { initSync } from "brotli-dec-wasm/web";
import { unbrotli } from "./brotli";
import { type Keeping, kept } from "./kept";
import { joinPrograms } from "./streams";

type Bytes = Uint8Array<ArrayBuffer>;

export interface Packed {
  programs: Bytes;
  decoder: Bytes;
  keeping?: Keeping;
}

export interface Unpacked {
  programs: Bytes[];
  /** They have only now been unpacked, and so are yet to be kept. */
  isNew: boolean;
}

export type Answer = Unpacked | { failure: string };

async function unpack({ programs: packed, decoder, keeping }: Packed): Promise<Unpacked> {
  const found = keeping && (await kept(keeping).catch((): undefined => undefined));
  if (found) return { programs: found, isNew: false };
  initSync({ module: decoder });
  return { programs: joinPrograms(unbrotli(packed)), isNew: true };
}

self.onmessage = async ({ data }: MessageEvent<Packed>): Promise<void> => {
  try {
    const unpacked = await unpack(data);
    self.postMessage(unpacked satisfies Answer, { transfer: unpacked.programs.map(({ buffer }) => buffer) });
  } catch (error) {
    self.postMessage({ failure: String(error) } satisfies Answer);
  }
  self.close(); // wasm never gives memory back, and the page needs the room to compile
};
