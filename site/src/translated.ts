// Runs the translations of the compilers for the engine: see internal/machine/accelerate. Modules, memories and
// instances are known by their numbers, which start at 1. The engine answers a failure, 0, by interpreting.

interface Guest {
  memory: WebAssembly.Memory;
  bytes: Uint8Array;
  /** The export of each module that has been instantiated over it. */
  instances: (() => void)[];
}

/** Keeps what make gives, and gives its number. */
function numbered<T>(kept: T[], make: () => T): number {
  try {
    return kept.push(make());
  } catch {
    return 0; // the browser lacks SIMD, or the memory
  }
}

/** The engine's imports. engine gives its memory, which does not exist yet when they are made. */
export function translated(engine: () => WebAssembly.Memory): WebAssembly.ModuleImports {
  const modules: WebAssembly.Module[] = [];
  const memories: Guest[] = [];
  let cached = new Uint8Array();
  /** A view of a memory becomes empty when the memory grows. */
  const own = (): Uint8Array<ArrayBuffer> => {
    if (cached.length === 0) cached = new Uint8Array(engine().buffer);
    return cached;
  };
  // Addresses past 2 GiB arrive as negative numbers.
  const at = (address: number, size: number): Uint8Array<ArrayBuffer> =>
    own().subarray(address >>> 0, (address >>> 0) + size);
  return {
    compile: (address: number, size: number): number =>
      numbered(modules, () => new WebAssembly.Module(at(address, size))),
    allocate: (pages: number): number =>
      numbered(memories, () => {
        const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
        return { memory, bytes: new Uint8Array(memory.buffer), instances: [] };
      }),
    instantiate: (module: number, memory: number): number =>
      numbered(memories[memory - 1].instances, () => {
        const imports = { guest: { memory: memories[memory - 1].memory } };
        return new WebAssembly.Instance(modules[module - 1], imports).exports.run as () => void;
      }),
    run(memory: number, instance: number): number {
      try {
        memories[memory - 1].instances[instance - 1]();
        return 1;
      } catch {
        return 0;
      }
    },
    read(memory: number, offset: number, address: number, size: number): void {
      own().set(memories[memory - 1].bytes.subarray(offset, offset + size), address >>> 0);
    },
    write(memory: number, offset: number, address: number, size: number): void {
      memories[memory - 1].bytes.set(at(address, size), offset);
    },
    clear(memory: number, offset: number, size: number): void {
      memories[memory - 1].bytes.fill(0, offset, offset + size);
    },
    free(memory: number): void {
      delete memories[memory - 1];
    },
  };
}
