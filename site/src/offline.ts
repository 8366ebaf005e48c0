// "Keep for offline use": stores all of the site, for service-worker.ts to answer from.
import type { Build } from "./build";
import { cacheOf, isLasting } from "./stored";

const site = new URL("./", location.href);
const AT_ONCE = 4;
/** How often progress is told, in milliseconds. */
const TELL_EVERY = 250;

export class Offline {
  private readonly sizes: Map<string, number>;
  private done = 0;
  private working = false;
  private listener: (query: string) => void = () => {};

  constructor(private readonly build: Build) {
    this.sizes = new Map(Object.entries(build.sizes).map(([name, size]) => [new URL(name, site).href, size]));
  }

  /** Calls back with the arguments of the engine's "offline" action, now and at each change. */
  async watch(listener: (query: string) => void): Promise<void> {
    this.listener = listener;
    try {
      if (navigator.serviceWorker) await this.survey();
    } catch {
      // Storage is forbidden. Over plain HTTP there is no service worker. In both cases nothing is offered.
    }
  }

  async keep(): Promise<void> {
    if (this.working) return;
    this.working = true;
    const ticking = setInterval((): void => this.tell("working"), TELL_EVERY);
    this.tell("working");
    const failure = await this.store().then((): undefined => undefined, String);
    clearInterval(ticking);
    this.working = false;
    await this.survey(failure);
  }

  private tell(state: string, failure?: string): void {
    const total = [...this.sizes.values()].reduce((sum: number, size: number): number => sum + size);
    const facts = { state, done: `${this.done}`, total: `${total}`, ...(failure && { failure }) };
    this.listener(new URLSearchParams(facts).toString());
  }

  /** The files that the copy lacks, or may hold in an older form. */
  private async lacking(cache: Cache): Promise<string[]> {
    const held = new Set((await cache.keys()).map(({ url }) => url).filter(isLasting));
    this.done = [...held].reduce((sum: number, address: string): number => sum + (this.sizes.get(address) ?? 0), 0);
    return [...this.sizes.keys()].filter((address) => !held.has(address));
  }

  private async survey(failure?: string): Promise<void> {
    const cache = await caches.open(cacheOf(site));
    const whole = !(await this.lacking(cache)).some(isLasting);
    const page = await (await cache.match(site))?.text();
    const served = await navigator.serviceWorker.getRegistration(site);
    this.tell(!page || !served ? "absent" : whole && page.includes(this.build.id) ? "kept" : "stale", failure);
  }

  /** The page is stored last, so an update that breaks off leaves the older copy whole and in use. */
  private async store(): Promise<void> {
    const page = await fetch(location.pathname, { cache: "reload" });
    if (!(await page.clone().text()).includes(this.build.id)) throw "the site has changed";
    const cache = await caches.open(cacheOf(site));
    const waiting = await this.lacking(cache);
    const work = async (): Promise<void> => {
      for (let address = waiting.pop(); address; address = waiting.pop()) await this.storeFile(cache, address);
    };
    for (const outcome of await Promise.allSettled(Array.from({ length: AT_ONCE }, work))) {
      if (outcome.status === "rejected") throw outcome.reason;
    }
    await navigator.serviceWorker.register(new URL("service-worker.js", site));
    await navigator.serviceWorker.ready;
    // A new Response, since a browser will not show one that was redirected.
    await cache.put(site, new Response(await page.blob(), { headers: page.headers }));
    for (const { url } of await cache.keys()) {
      if (url !== site.href && !this.sizes.has(url)) await cache.delete(url);
    }
    navigator.storage.persist?.(); // asks that the copy not be thrown out when the disk fills
  }

  private async storeFile(cache: Cache, address: string): Promise<void> {
    const response = await fetch(address, { cache: isLasting(address) ? "default" : "reload" });
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, next): void => {
        this.done += chunk.length;
        next.enqueue(chunk);
      },
    });
    const content = await new Response(response.body?.pipeThrough(counter)).blob();
    // Some hosts answer a request for a missing file with a page of their own.
    if (!response.ok || content.size !== this.sizes.get(address)) {
      throw `${address}: HTTP ${response.status}, ${content.size} B`;
    }
    await cache.put(address, new Response(content, { headers: response.headers }));
  }
}
