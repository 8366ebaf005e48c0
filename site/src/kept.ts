// Unpacking the page's two programs takes as long as the rest of a load, so the browser keeps the result for the
// next one if it can. Storage may be forbidden, and over plain HTTP there are no caches. Every load then unpacks.

type Bytes = Uint8Array<ArrayBuffer>;

/** Where the unpacked programs are kept. The address is that of the packed ones, which names their contents. */
export interface Keeping {
  cacheName: string;
  address: string;
}

const NAMES: string[] = ["page", "engine"];
/** With fewer free bytes than this, the room is left for the student's files. */
const LEAST_ROOM = 500e6;

export async function kept({ cacheName, address }: Keeping): Promise<Bytes[] | undefined> {
  const programs: Bytes[] = [];
  for (const name of NAMES) {
    const response = await caches.match(`${address}?${name}`, { cacheName });
    if (!response) return undefined;
    programs.push(new Uint8Array(await response.arrayBuffer()));
  }
  return programs;
}

/** Those of an earlier deploy go. */
export async function keep({ cacheName, address }: Keeping, programs: Bytes[]): Promise<void> {
  await caches.delete(cacheName);
  const { quota = 0, usage = 0 } = await navigator.storage.estimate();
  if (quota - usage < LEAST_ROOM) return;
  const cache = await caches.open(cacheName);
  // The browser holds a Blob's bytes outside the tab's memory.
  await Promise.all(NAMES.map((name, i) => cache.put(`${address}?${name}`, new Response(new Blob([programs[i]])))));
}
