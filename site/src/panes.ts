// <pane-divider data-sizes="side">: an edge that resizes a pane. internal/view/frame draws them.
// A size is a share of the workbench, kept in a CSS variable and remembered by this browser.
import { address } from "./address";

const root: HTMLElement = document.documentElement;
const KEY_PREFIX = "glasslink-1-pane-";
const PANES: string[] = ["side", "edit", "console"];
const LARGEST = 80;
/** A pane that is made smaller than this many percent closes. */
const SMALLEST = 6;
const ARROWS: Record<string, number> = { ArrowLeft: -2, ArrowDown: -2, ArrowRight: 2, ArrowUp: 2 };

/** A browser may forbid storage. The sizes then last until the page is closed. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

/** With null, the pane takes the size that the stylesheet gives it. */
function resize(pane: string, percent: number | null): void {
  root.style.setProperty(`--${pane}-size`, percent === null ? null : `${percent}%`);
  root.toggleAttribute(`data-${pane}-closed`, percent === 0);
}

class PaneDivider extends HTMLElement {
  static observedAttributes: string[] = ["aria-valuenow"];

  private get pane(): string {
    return this.dataset.sizes ?? "";
  }

  private get isHorizontal(): boolean {
    return this.getAttribute("aria-orientation") === "horizontal";
  }

  connectedCallback(): void {
    this.onpointerdown = (event: PointerEvent): void => this.setPointerCapture(event.pointerId);
    this.onpointermove = (event: PointerEvent): void => {
      if (this.hasPointerCapture(event.pointerId)) this.choose(this.shareUpTo(event.clientX, event.clientY));
    };
    this.ondblclick = (): void => this.restore();
    this.onkeydown = (event: KeyboardEvent): void => this.press(event);
    this.onfocus = (): void => this.announce();
    this.announce();
  }

  /** The engine does not know the value, so its drawing over the opening takes the value away. */
  attributeChangedCallback(): void {
    if (!this.hasAttribute("aria-valuenow")) this.announce();
  }

  private press(event: KeyboardEvent): void {
    if (event.key === "Enter") {
      this.restore();
    } else if (event.key in ARROWS && !event.altKey) {
      const step = ARROWS[event.key];
      this.choose(step > 0 ? Math.max(this.share() + step, SMALLEST) : this.share() + step);
      event.preventDefault();
    }
  }

  /** The share of the workbench that the pane would have, if its edge were at a point. */
  private shareUpTo(x: number, y: number): number {
    const whole = (this.closest("main") as HTMLElement).getBoundingClientRect();
    const start = (document.querySelector(`main > .${this.pane}`) as HTMLElement).getBoundingClientRect().left;
    return 100 * (this.isHorizontal ? (whole.bottom - y) / whole.height : (x - start) / whole.width) || 0;
  }

  private share(): number {
    const { left, bottom } = this.getBoundingClientRect();
    return this.shareUpTo(left, bottom);
  }

  private choose(percent: number): void {
    const size = percent < SMALLEST ? 0 : Math.min(percent, LARGEST);
    resize(this.pane, size);
    withStorage((storage: Storage): void => storage.setItem(KEY_PREFIX + this.pane, size.toFixed(2)));
    this.announce();
  }

  private restore(): void {
    resize(this.pane, null);
    withStorage((storage: Storage): void => storage.removeItem(KEY_PREFIX + this.pane));
    this.announce();
  }

  private announce(): void {
    this.setAttribute("aria-valuenow", Math.min(Math.max(this.share(), 0), 100).toFixed(0));
  }
}

if (!address.embedded) {
  customElements.define("pane-divider", PaneDivider);
  withStorage((storage: Storage): void => {
    for (const pane of PANES) {
      const size = Number.parseFloat(storage.getItem(KEY_PREFIX + pane) ?? "");
      if (size >= 0 && size <= LARGEST) resize(pane, size);
    }
  });
  const narrow = matchMedia("(max-width: 60rem)");
  narrow.onchange = (): boolean => root.toggleAttribute("data-narrow", narrow.matches);
  root.toggleAttribute("data-narrow", narrow.matches);
}
