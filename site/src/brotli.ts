// Unpacks Brotli a piece at a time. In one call the decoder would hold the result several times over, as its
// buffer grows, and wasm never gives memory back.
import { BrotliStreamResultCode, DecompressStream } from "brotli-dec-wasm/web";

type Bytes = Uint8Array<ArrayBuffer>;

const PIECE = 1 << 18;
/** The programs shrink by less than this. Room that is never written takes no memory. */
const USUAL_RATIO = 16;

/** The decoder must have been initialised. */
export function unbrotli(packed: Bytes): Bytes {
  const stream = new DecompressStream();
  let whole = new Uint8Array(USUAL_RATIO * packed.length);
  for (let read = 0, size = 0; ; ) {
    const result = stream.decompress(packed.subarray(read, read + PIECE), PIECE);
    const { buf: piece, code } = result;
    read += result.input_offset;
    result.free();
    if (size + piece.length > whole.length) {
      const earlier = whole;
      whole = new Uint8Array(2 * size + piece.length);
      whole.set(earlier.subarray(0, size));
    }
    whole.set(piece, size);
    size += piece.length;
    if (code === BrotliStreamResultCode.ResultSuccess) {
      stream.free();
      return whole.subarray(0, size);
    }
    if (code === BrotliStreamResultCode.NeedsMoreInput && read === packed.length && piece.length === 0) {
      throw new Error("the file is cut short");
    }
  }
}
