// The page's script on a web host. first.ts fetches it.
import "./editor";
import { address as pageAddress } from "./address";
import { build, type Files } from "./build";
import { download, inSequence } from "./download";
import type { Early } from "./early";
import { type Keeping, keep } from "./kept";
import { Offline } from "./offline";
import { offerRetry } from "./splash";
import { COURSE_INDEX, type Programs, start } from "./start";
import type { Answer, Packed, Unpacked } from "./unpack";

type Bytes = Uint8Array<ArrayBuffer>;

declare const glasslinkEarly: Early;

/** The build writes it before this script. */
declare const glasslinkFiles: Files;

for (const list of ["hashed", "sizes", "parts"] as const) Object.assign(build[list], glasslinkFiles[list]);

const PROGRAMS = "programs.bin";

function fetchFile(address: string, fresh: boolean, signal?: AbortSignal): Promise<Response> {
  const get = (name: string): Promise<Response> =>
    fetch(build.hashed[name] ?? name, { cache: fresh ? "reload" : "default", signal });
  const parts = build.parts[address];
  return parts ? Promise.all(parts.map(get)).then(inSequence) : get(address);
}

function asScript(text: Bytes): Blob {
  return new Blob([text], { type: "text/javascript" });
}

/** An embedding stores nothing. Two sites on one origin each have their own cache. */
function whereToKeep(): Keeping | undefined {
  if (pageAddress.embedded) return undefined;
  const site = new URL("./", location.href);
  return { cacheName: `glasslink unpacked ${site.pathname}`, address: new URL(build.hashed[PROGRAMS], site).href };
}

/** In a worker, so that the student can go on typing. The worker ends itself. */
function unpack(script: Bytes, packed: Packed): Promise<Unpacked> {
  const worker = new Worker(URL.createObjectURL(asScript(script)));
  return new Promise((resolve, reject): void => {
    const fail = (reason: string): void => reject(`${build.hashed[PROGRAMS]}: ${reason}`);
    worker.onerror = (event: ErrorEvent): void => fail(event.message ?? "the worker did not load");
    worker.onmessage = ({ data }: MessageEvent<Answer>): void =>
      "failure" in data ? fail(data.failure) : resolve(data);
    worker.postMessage(packed);
  });
}

/** A file that does not arrive whole rejects it with a string. */
async function load(fresh: boolean): Promise<Programs> {
  const bar = document.getElementById("loading") as HTMLProgressElement;
  const get = (address: string): Promise<Bytes> => {
    const progress = (received: number): void => {
      if (address === PROGRAMS) bar.value = received / build.sizes[build.hashed[address]]; // most of the whole
    };
    return download(fetchFile, { address, fresh, gzipped: false, progress }).catch((failure: unknown): never => {
      throw `${build.hashed[address]}: ${failure}`;
    });
  };
  const [programs, decoder, unpacker, worker, course] = await Promise.all(
    [PROGRAMS, "brotli.wasm", "unpack.js", "worker.js", COURSE_INDEX].map(get),
  );
  const keeping = whereToKeep();
  const { programs: unpacked, isNew } = await unpack(unpacker, { programs, decoder, keeping });
  const [page, engine] = await Promise.all(unpacked.map((program: Bytes) => WebAssembly.compile(program)));
  if (keeping && isNew) keep(keeping, unpacked).catch((): void => {}); // the next load will unpack again
  return { page, engine, worker: asScript(worker), course };
}

/** The frames on one page lend each other the programs, so these are fetched and compiled once, cache or no cache. */
function lentOrLoaded(fresh: boolean): Promise<Programs> {
  const key = `glasslink-${build.id}`;
  let lent: Promise<Programs> | undefined;
  for (let i = 0; i < parent.length; i++) {
    try {
      lent ??= Reflect.get(parent[i], key);
    } catch {
      // A frame of another origin.
    }
  }
  const own = lent?.catch(() => load(fresh)) ?? load(fresh);
  Reflect.set(window, key, own);
  return own;
}

/** Trying again without a reload keeps what the student has done so far. */
async function programs(): Promise<Programs> {
  for (let fresh = false; ; fresh = true) {
    try {
      return await lentOrLoaded(fresh);
    } catch (failure) {
      if (typeof failure !== "string") throw failure;
      await offerRetry(failure);
    }
  }
}

start({
  early: glasslinkEarly,
  programs,
  fetch: fetchFile,
  script: (name: string): string => build.hashed[name],
  offline: new Offline(build),
  pages: build.pages && navigator.onLine, // the offline copy does not hold them
});
