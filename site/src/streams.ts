// Joins the streams that internal/sitebuild/streams.go makes of wasm programs. That file explains them.

type Bytes = Uint8Array<ArrayBuffer>;

const [PLAIN, CODE, LOCALS, OFFSETS, BRANCHES, TABLES, PCS, ADDRESSES, COLUMNS] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const [LOCAL_LIMIT, OFFSET_LIMIT, BRANCH_LIMIT, ADDRESS_LIMIT] = [3, 48, 1, 0x80];
const [OWN_ADDRESS, RETURN_ADDRESS, END_OF_FUNCTION] = [0xf0, 0xf1, 0xf2];
const [FIRST_FUNCTION, PC_RANGE, ADDRESS_LOCAL] = [0x1000, 0x10000, 2];
const [FIXED_WORDS, MOST_OFFSETS, PC_COUNT_WORD, DATA_COUNT_BYTE] = [11, 8, 7, 43];

/** A place in some bytes, for reading or for writing. Numbers are in LEB128. */
class Cursor {
  at = 0;

  constructor(readonly bytes: Bytes) {}

  byte(): number {
    return this.bytes[this.at++];
  }

  take(size: number): Bytes {
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  number(): number {
    let n = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.byte();
      n += (byte & 0x7f) * scale;
    }
    return n;
  }

  difference(): number {
    const n = this.number();
    return (n >> 1) ^ -(n & 1);
  }

  put(byte: number): void {
    this.bytes[this.at++] = byte;
  }

  putAll(bytes: Bytes): void {
    this.take(bytes.length).set(bytes);
  }

  /** A signed number's last byte is below 0x40, since the next bit is its sign. */
  putNumber(n: number, lastBelow = 0x80): void {
    let rest = n;
    for (; rest >= lastBelow; rest = Math.floor(rest / 0x80)) this.put(rest | 0x80);
    this.put(rest);
  }

  copyNumber(from: Cursor): void {
    for (let byte = 0x80; byte >= 0x80; this.put(byte)) byte = from.byte();
  }

  copyOperand(code: Cursor, limit: number, moved: Cursor): void {
    const first = code.byte();
    if (first < limit) this.put(first);
    else this.copyNumber(moved);
  }
}

function joinFunction(streams: Cursor[], out: Cursor, address: number): void {
  const code = streams[CODE];
  out.putAll(code.take(code.number()));
  for (let op = code.byte(), pc = 0; op !== END_OF_FUNCTION; op = code.byte()) {
    if (op === undefined) throw new Error("a program is cut short");
    if (op === OWN_ADDRESS) {
      out.put(0x42); // i64.const
      out.putNumber(address, 0x40);
    } else if (op === RETURN_ADDRESS) {
      pc += streams[PCS].difference();
      out.put(0x20); // local.get
      out.put(ADDRESS_LOCAL);
      out.put(0x42);
      out.putNumber(pc, 0x40);
      out.put(0x7c); // i64.add
    } else {
      out.put(op);
      joinOperands(streams, out, op);
    }
  }
}

/** The instructions are those that internal/sitebuild/functions.go knows. */
function joinOperands(streams: Cursor[], out: Cursor, op: number): void {
  const code = streams[CODE];
  if (op >= 0x20 && op <= 0x22) {
    out.copyOperand(code, LOCAL_LIMIT, streams[LOCALS]);
  } else if (op >= 0x28 && op <= 0x3e) {
    out.put(code.byte()); // the alignment of a load or a store
    out.copyOperand(code, OFFSET_LIMIT, streams[OFFSETS]);
  } else if (op === 0x42) {
    out.copyOperand(code, ADDRESS_LIMIT, streams[ADDRESSES]);
  } else if (op === 0x0c) {
    out.copyOperand(code, BRANCH_LIMIT, streams[BRANCHES]);
  } else if (op === 0x0e) {
    const count = streams[TABLES].number();
    out.putNumber(count);
    for (let i = 0, depth = 0; i <= count; i++) {
      depth += streams[TABLES].difference();
      out.putNumber(depth);
    }
  } else if (op === 0x11) {
    out.copyNumber(code); // call_indirect has a type and a table
    out.copyNumber(code);
  } else if ((op >= 0x02 && op <= 0x04) || op === 0x0d || op === 0x10 || (op >= 0x23 && op <= 0x41)) {
    out.copyNumber(code);
  } else if (op === 0x43 || op === 0x44) {
    out.putAll(code.take(op === 0x43 ? 4 : 8)); // f32.const, f64.const
  } else if (op === 0xfc) {
    const second = code.byte();
    out.put(second);
    out.putAll(code.take(second === 10 ? 2 : second === 11 ? 1 : 0)); // memory.copy, memory.fill
  }
}

function tableOf(column: number): number {
  return (column >= 4 && column <= 6) || (column >= FIXED_WORDS && column < FIXED_WORDS + MOST_OFFSETS) ? 4 : column;
}

/** Writes the index of Go's functions and their records, which follow it. */
function joinFunctionTable(streams: Cursor[], table: DataView, count: number): void {
  const highest: number[] = streams.map((): number => 0);
  for (let i = 0, at = 0; i < count; i++) {
    at += streams[CODE].number();
    const record = at;
    const joinColumns = (first: number, words: number): void => {
      for (let column = first; column < first + words; column++, at += 4) {
        const n = streams[COLUMNS + column].number();
        if (n % 2) highest[tableOf(column)] += (n - 1) / 2;
        table.setUint32(at, (n % 2 ? highest[tableOf(column)] : n / 2) - 1, true);
      }
    };
    joinColumns(0, FIXED_WORDS);
    joinColumns(FIXED_WORDS, table.getUint32(record + 4 * PC_COUNT_WORD, true));
    joinColumns(FIXED_WORDS + MOST_OFFSETS, table.getUint8(record + DATA_COUNT_BYTE));
    table.setUint32(8 * i, table.getUint32(record, true), true);
    table.setUint32(8 * i + 4, record, true);
  }
}

function joinProgram(streams: Cursor[]): Bytes {
  const plain = streams[PLAIN];
  const out = new Cursor(new Uint8Array(plain.number()));
  const body = new Cursor(new Uint8Array(out.bytes.length));
  out.putAll(plain.take(plain.number()));
  for (let i = 0, count = plain.number(); i < count; i++) {
    body.at = 0;
    joinFunction(streams, body, (FIRST_FUNCTION + i) * PC_RANGE);
    out.putNumber(body.at);
    out.putAll(body.bytes.subarray(0, body.at));
  }
  const records = plain.number();
  const table = new DataView(out.bytes.buffer, out.at + (records && plain.number()));
  out.putAll(plain.take(out.bytes.length - out.at));
  joinFunctionTable(streams, table, records);
  return out.bytes;
}

export function joinPrograms(split: Bytes): Bytes[] {
  const all = new Cursor(split);
  const streams: Cursor[] = [];
  while (all.at < split.length) streams.push(new Cursor(all.take(all.number())));
  const programs: Bytes[] = [];
  while (streams[PLAIN].at < streams[PLAIN].bytes.length) programs.push(joinProgram(streams));
  return programs;
}
