// Answers from the copy that offline.ts stores. It holds nothing of any one build: index.html
// names all the other files of its build by their contents, so whichever index.html a tab
// gets, from the host or from the copy, it gets no file of another build.
import { cacheOf, isLasting } from "./stored";

/** TypeScript's DOM library cannot be used beside its library for service workers. */
interface WorkerEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<void>): void;
}
declare const clients: { claim(): Promise<void> };
declare function skipWaiting(): Promise<void>;
declare function addEventListener(type: string, listener: (event: WorkerEvent) => void): void;

const site = new URL("./", location.href);
/** How long a network that is up but answers nothing is given, in milliseconds. */
const PATIENCE = 4000;

async function answer(request: Request): Promise<Response> {
  const address = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  const copy = request.cache === "reload" && request.mode !== "navigate" ? undefined : await stored(address);
  if (!copy) return fetch(request);
  if (isLasting(address)) return copy;
  const current = fetch(request).then(
    (response: Response): Response => (response.status < 400 ? response : copy),
    (): Response => copy,
  );
  return Promise.race([current, new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE, copy))]);
}

function stored(address: string): Promise<Response | undefined> {
  return caches.match(address, { cacheName: cacheOf(site), ignoreVary: true });
}

addEventListener("install", (event: WorkerEvent): void => event.waitUntil(skipWaiting()));
addEventListener("activate", (event: WorkerEvent): void => event.waitUntil(clients.claim()));
addEventListener("fetch", (event: WorkerEvent): void => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
