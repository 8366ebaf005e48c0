// The page's address. Its fragment says what to open, and the engine reads it.

const keys = new URLSearchParams(location.hash.slice(1));
const embedded: boolean = keys.has("embed");

/** The playground takes the fragment out of the address, so that a reload goes on from where the student is. */
function take(): string {
  const fragment = location.hash.slice(1);
  if (!embedded && fragment !== "") history.replaceState(null, "", location.href.split("#")[0]);
  return fragment;
}

export const address = {
  site: location.href.split(/[?#]/)[0],
  keys,
  embedded,
  take,
  /** Calls back with a fragment that is typed or pasted later. One with no "=" is a place in the page. */
  watch(changed: (fragment: string) => void): void {
    addEventListener("hashchange", (): void => {
      if (location.hash.includes("=")) changed(take());
    });
  },
};
