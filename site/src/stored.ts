// What offline.ts and the service worker agree on.

/** The cache of the site at an address. Two sites on one origin each have their own. */
export function cacheOf(site: URL): string {
  return `glasslink ${site.pathname}`;
}

/** Whether a file is named by its contents, so that any stored copy of it is current. */
export function isLasting(address: string): boolean {
  return /\/assets\/[^/]+$|\.blob$/.test(address);
}
