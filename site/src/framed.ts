// The page inside another site's iframe: its end of what embed.ts says and hears.

/** From the frame to its host. */
export interface Resized {
  glasslinkHeight: number;
}

/** From the host to its frame. */
export interface Themed {
  glasslinkTheme: "light" | "dark";
}

/** Shows a poster, and resolves when that is clicked. */
export function framed(keys: URLSearchParams): Promise<void> {
  const root = document.documentElement;
  root.toggleAttribute("data-embed", true);
  root.lang = (keys.get("lang") ?? navigator.language).toLowerCase().startsWith("zh") ? "zh-Hans" : "en";
  root.dataset.state = "poster";
  root.dataset.hostTheme = keys.get("theme") ?? "";

  addEventListener("message", ({ source, data }: MessageEvent<Partial<Themed> | null>): void => {
    if (source === parent && data?.glasslinkTheme) root.dataset.hostTheme = data.glasslinkTheme;
  });
  new ResizeObserver((): void => {
    parent.postMessage(
      { glasslinkHeight: Math.ceil(document.body.getBoundingClientRect().height) } satisfies Resized,
      "*",
    );
  }).observe(document.body);

  const poster = document.getElementById("poster") as HTMLElement;
  (poster.querySelector("code") as HTMLElement).textContent = keys.get("command") ?? keys.get("lesson");
  return new Promise((resolve): void => {
    poster.onclick = (): void => {
      root.dataset.state = "loading";
      resolve();
    };
  });
}
