// <glass-link>: the playground inside any page, as an iframe from the site that serves this script.
// docs/embedding.md lists its attributes.
import type { Resized, Themed } from "./framed";

const page = new URL("./", (document.currentScript as HTMLScriptElement).src);
const passedOn: string[] = ["lesson", "step", "open", "command", "view", "panes", "readonly", "hide-result"];

/** Sites switch themes in many ways, but in all of them light text means a dark page. */
function themeAt(element: Element): Themed["glasslinkTheme"] {
  // A canvas turns any notation of a colour into red, green and blue.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  canvas.fillStyle = getComputedStyle(element).color;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.6 * green + 0.1 * blue > 128 ? "dark" : "light";
}

class GlassLink extends HTMLElement {
  private readonly frame: HTMLIFrameElement = document.createElement("iframe");
  private readonly restyled = new MutationObserver((): void => this.tellTheme());
  private listening = new AbortController();

  connectedCallback(): void {
    this.listening = new AbortController();
    const { signal } = this.listening;
    if (document.readyState === "loading") {
      document.addEventListener("DOMContentLoaded", (): void => this.show(signal), { signal }); // for its children
    } else {
      this.show(signal);
    }
  }

  disconnectedCallback(): void {
    this.listening.abort();
    this.restyled.disconnect();
  }

  private show(signal: AbortSignal): void {
    // The other children have no slot, so they are hidden. The frame itself stays out of the
    // shadow, where its siblings could not find it to share the engine.
    if (!this.shadowRoot) {
      const root = this.attachShadow({ mode: "open" });
      root.append(Object.assign(document.createElement("slot"), { name: "frame" }));
      // Not a <style>, which the host's content security policy may forbid.
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(":host(:not([hidden])) { display: block }");
      root.adoptedStyleSheets = [sheet];
    }
    Object.assign(this.frame, { slot: "frame", title: this.title || "glasslink", loading: "lazy" });
    this.frame.style.cssText = "display: block; width: 100%; height: 9rem; border: 0";
    this.frame.src = `${page}#${this.keys()}`;
    this.append(this.frame);

    addEventListener("message", (event: MessageEvent<Resized>): void => this.resize(event), { signal });
    for (let above = this.parentElement; above; above = above.parentElement) {
      this.restyled.observe(above, { attributes: true });
    }
    const tell = (): void => this.tellTheme();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tell, { signal });
    addEventListener("transitionend", ({ propertyName }): unknown => propertyName === "color" && tell(), { signal });
    this.frame.addEventListener("load", tell, { signal });
  }

  private keys(): URLSearchParams {
    const keys = new URLSearchParams({ embed: "", theme: this.theme() });
    const set = (key: string, value: string | null | undefined): void => {
      if (typeof value === "string") keys.set(key, value);
    };
    set("share", this.getAttribute("share")?.replace(/^.*#share=/s, ""));
    set("lang", this.closest("[lang]")?.getAttribute("lang") || null);
    for (const name of passedOn) set(name, this.getAttribute(name));
    for (const file of this.querySelectorAll<HTMLElement>("[data-file]")) {
      set(`file.${file.dataset.file}`, `${file.textContent?.replace(/^\n/, "").trimEnd()}\n`);
    }
    return keys;
  }

  private theme(): Themed["glasslinkTheme"] {
    const chosen = this.getAttribute("theme");
    return chosen === "light" || chosen === "dark" ? chosen : themeAt(this);
  }

  private tellTheme(): void {
    // Any origin, since the frame may not have loaded yet, and the theme is no secret.
    this.frame.contentWindow?.postMessage({ glasslinkTheme: this.theme() } satisfies Themed, "*");
  }

  private resize({ source, data }: MessageEvent<Resized>): void {
    if (source === this.frame.contentWindow) this.frame.style.height = `${data.glasslinkHeight}px`;
  }
}

if (!customElements.get("glass-link")) customElements.define("glass-link", GlassLink);
