// The page's address. Its fragment says what to open, and the engine reads it.

const keys = new URLSearchParams(location.hash.slice(1));
const embedded: boolean = keys.has("embed");

/** The place that this entry of the history stands for, if the page has given it one. */
function placeHere(): string | undefined {
  return history.state?.place;
}

/** The playground opens what a fragment names only once, so that a reload goes on from where the student is. */
function take(): string {
  const fragment = placeHere() === undefined ? location.hash.slice(1) : "";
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
      if (location.hash.includes("=") && placeHere() === undefined) changed(take());
    });
  },
};

/** Back and Forward. internal/engine/place.go says what a place is. An embedding leaves its host's history alone. */
export const places = {
  remember(place: string, isFirst: boolean): void {
    if (embedded || place === placeHere()) return;
    // The bare address stays bare, since a bookmark of it should open wherever the student left off.
    const isShown = !place.startsWith("desk=") && !(isFirst && keys.size === 0);
    const url = location.href.split("#")[0] + (isShown ? `#${place}` : "");
    if (isFirst || placeHere() === undefined) {
      history.replaceState({ place }, "", url);
    } else {
      history.pushState({ place }, "", url);
    }
  },
  watch(returned: (place: string) => void): void {
    addEventListener("popstate", (): void => {
      const place = placeHere();
      if (place !== undefined) returned(place);
    });
  },
};
