// <terminal-screen label="…">: xterm.js, which only draws. It is a script of its own, which terminal.ts fetches.
// It tells its panel where the cursor is and how many rows are in use, in CSS variables.
import { FitAddon } from "@xterm/addon-fit";
import { type ITheme, Terminal } from "@xterm/xterm";
import xtermStyles from "@xterm/xterm/css/xterm.css";

const STYLES = `${xtermStyles}
  .frame { height: 100%; }
  .xterm .xterm-viewport { overflow: hidden; background: none; }
  .xterm .xterm-cursor { box-shadow: none !important; }`;

/** The design token of each colour. */
const PALETTE: Partial<Record<keyof ITheme, string>> = {
  background: "sunken",
  foreground: "text",
  selectionBackground: "accent-soft",
  selectionInactiveBackground: "accent-soft",
  scrollbarSliderBackground: "line-strong",
  black: "terminal-black",
  red: "bad",
  green: "good",
  yellow: "warn",
  blue: "hue-0",
  magenta: "hue-3",
  cyan: "hue-6",
  white: "terminal-white",
  brightBlack: "muted",
  brightRed: "bad",
  brightGreen: "good",
  brightYellow: "warn",
  brightBlue: "accent",
  brightMagenta: "hue-4",
  brightCyan: "hue-2",
  brightWhite: "terminal-white",
};

/** The attributes of the page that change its colours or the size of its type. */
const STYLING: string[] = ["data-theme", "data-host-theme", "data-lecture"];

/** The page sets its attributes at every reply, mostly to what they were. */
function isReal({ attributeName, oldValue }: MutationRecord): boolean {
  return document.documentElement.getAttribute(attributeName ?? "") !== oldValue;
}

export class TerminalScreen extends HTMLElement {
  static observedAttributes: string[] = ["label"];
  private readonly fitter = new FitAddon();
  private readonly terminal = new Terminal({
    disableStdin: true,
    convertEol: true,
    scrollback: 10000,
    lineHeight: 1.15,
    minimumContrastRatio: 4.5,
    cursorStyle: "bar",
    cursorInactiveStyle: "none",
  });
  private readonly frame: HTMLElement = Object.assign(document.createElement("div"), { className: "frame" });
  private readonly resizes = new ResizeObserver((): void => this.fit());
  private readonly restyles = new MutationObserver((changes: MutationRecord[]): void => {
    if (changes.some(isReal)) this.restyle();
  });
  private readonly dark: MediaQueryList = matchMedia("(prefers-color-scheme: dark)");
  private touchedAt = 0;

  connectedCallback(): void {
    if (!this.shadowRoot) this.open();
    this.resizes.observe(this);
    this.restyles.observe(document.documentElement, { attributeFilter: STYLING, attributeOldValue: true });
    this.dark.onchange = (): void => this.restyle();
    this.restyle();
  }

  disconnectedCallback(): void {
    this.resizes.disconnect();
    this.restyles.disconnect();
    this.dark.onchange = null;
  }

  attributeChangedCallback(): void {
    this.terminal.textarea?.setAttribute("aria-label", this.getAttribute("label") ?? "");
  }

  write(text: string): Promise<void> {
    return new Promise((resolve: () => void): void => this.terminal.write(text, resolve));
  }

  hasSelection(): boolean {
    return this.terminal.hasSelection();
  }

  scrollToEnd(): void {
    this.terminal.scrollToBottom();
  }

  /** Scrolls as an arrow key or a page key asks. */
  scrollByKey(key: string): void {
    const lines = key.startsWith("Page") ? Math.max(this.terminal.rows - 1, 1) : 1;
    this.terminal.scrollLines(key.endsWith("Up") ? -lines : lines);
  }

  private open(): void {
    const { terminal } = this;
    const style = Object.assign(document.createElement("style"), { textContent: STYLES });
    this.attachShadow({ mode: "open" }).append(style, this.frame);
    terminal.loadAddon(this.fitter);
    terminal.attachCustomKeyEventHandler((): boolean => false); // keys are the pane's, and the browser's
    terminal.open(this.frame);
    terminal.textarea?.setAttribute("tabindex", "-1");
    for (const listen of [terminal.onWriteParsed, terminal.onScroll, terminal.onResize]) {
      listen((): void => this.tellPanel());
    }
    this.addEventListener("touchstart", (event: TouchEvent): void => this.drag(event), { passive: true });
    this.addEventListener("touchmove", (event: TouchEvent): void => this.drag(event), { passive: false });
    this.attributeChangedCallback();
  }

  /** xterm.js scrolls by the wheel, but not by a finger. */
  private drag(event: TouchEvent): void {
    const y = event.touches[0].clientY;
    if (event.type === "touchstart") this.touchedAt = y;
    if (event.type === "touchstart" || event.touches.length > 1 || this.terminal.buffer.active.baseY === 0) return;
    const { height } = this.cell();
    const lines = Math.trunc((this.touchedAt - y) / height);
    this.touchedAt -= lines * height;
    this.terminal.scrollLines(lines);
    event.preventDefault();
  }

  private restyle(): void {
    const { options } = this.terminal;
    const { fontFamily, fontSize } = getComputedStyle(this);
    const colours = Object.entries(PALETTE).map(([name, token]: [string, string]): [string, string] => {
      this.frame.style.color = `var(--${token})`;
      return [name, getComputedStyle(this.frame).color];
    });
    Object.assign(options, { fontFamily, fontSize: Number.parseFloat(fontSize), theme: Object.fromEntries(colours) });
    this.fit();
  }

  private fit(): void {
    if (this.clientHeight > 0) this.fitter.fit();
    this.tellPanel();
  }

  private cell(): { width: number; height: number } {
    const { width, height } = (this.frame.querySelector(".xterm-screen") as HTMLElement).style;
    return {
      width: Number.parseFloat(width) / this.terminal.cols,
      height: Number.parseFloat(height) / this.terminal.rows,
    };
  }

  private tellPanel(): void {
    const { baseY, viewportY, cursorX, cursorY } = this.terminal.buffer.active;
    const { width, height } = this.cell();
    const lengths = {
      "cursor-x": cursorX * width,
      "cursor-y": (baseY + cursorY - viewportY) * height,
      "row-height": height,
      "used-height": (baseY + cursorY + 1) * height,
    };
    for (const [name, pixels] of Object.entries(lengths)) {
      this.closest<HTMLElement>("#terminal")?.style.setProperty(`--${name}`, `${pixels}px`);
    }
  }
}

customElements.define("terminal-screen", TerminalScreen);
