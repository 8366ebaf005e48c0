// <terminal-pane>: the keyboard of the terminal, and the way to its screen. internal/view/frame draws it.
// It behaves as a form control: each input event has for its value some text for the program to read.
//
// Input is typed in an ordinary text box, which lies at the screen's cursor. So editing, input methods and
// screen readers work as they do anywhere, with or without the screen, and the screen can never answer a program.
import type { TerminalScreen } from "./screen";

const FULL_RESET = "\x1bc";
/** How many characters may wait for a screen that is absent, or behind. */
const LONGEST_BACKLOG = 1 << 20;
const SCROLLING_KEYS: string[] = ["PageUp", "PageDown", "ArrowUp", "ArrowDown"];

let backlog = "";
let isWriting = false;
let isFetched = false;
let screenAddress: () => string;

function byID<Kind extends HTMLElement>(id: string): Kind | null {
  return document.getElementById(id) as Kind | null;
}

function screen(): TerminalScreen | null {
  return document.querySelector<TerminalScreen>("terminal-screen:defined");
}

/** If the script does not come, the plain text stays, and the next command tries again. */
function fetchScreen(): void {
  if (isFetched) return;
  isFetched = true;
  const script = Object.assign(document.createElement("script"), { src: screenAddress(), onload: flush });
  script.onerror = (): void => {
    isFetched = false;
    script.remove();
  };
  document.head.append(script);
}

async function flush(): Promise<void> {
  if (isWriting) return;
  isWriting = true;
  for (let to = screen(); to && backlog; to = screen()) {
    const text = backlog;
    backlog = "";
    await to.write(text);
  }
  isWriting = false;
}

/** Gives the function that takes the engine's output. address says where the screen's script is. */
export function terminal(address: () => string): (text: string) => void {
  screenAddress = address;
  return (text: string): void => {
    backlog = (text.startsWith(FULL_RESET) ? text : backlog + text).slice(-LONGEST_BACKLOG);
    flush();
  };
}

function hasSelection(target: EventTarget | null): boolean {
  if (target instanceof HTMLTextAreaElement) {
    if (target.selectionStart !== target.selectionEnd) return true;
  } else if (!getSelection()?.isCollapsed) {
    return true;
  }
  return target === screen() && Boolean(screen()?.hasSelection());
}

function isControl(event: KeyboardEvent, letter: string): boolean {
  return event.ctrlKey && !event.shiftKey && !event.altKey && event.key.toLowerCase() === letter;
}

class TerminalPane extends HTMLElement {
  static observedAttributes: string[] = ["turn", "wants-screen", "reading", "running"];
  value = "";
  private turn: string | null = null;
  private hasTriedScreen = false;
  private hasRead = false;
  /** The Command box, if the program took the focus from it. */
  private lender: HTMLElement | null = null;

  constructor() {
    super();
    this.addEventListener("keydown", (event: KeyboardEvent): void => this.press(event));
    this.addEventListener("input", (event: Event): void => this.edited(event as InputEvent));
    this.addEventListener("compositionend", (): void => this.sendLines());
    this.addEventListener("click", ({ target }: MouseEvent): void => {
      if (!hasSelection(target)) byID("stdin")?.focus({ preventScroll: true });
    });
  }

  attributeChangedCallback(): void {
    queueMicrotask((): void => this.update()); // the children are patched after the attributes
  }

  private update(): void {
    if (!this.isConnected) return;
    if (this.turn !== this.getAttribute("turn")) {
      this.turn = this.getAttribute("turn");
      this.hasTriedScreen = this.hasRead = false;
      screen()?.scrollToEnd();
    }
    if (this.hasAttribute("wants-screen") && !this.hasTriedScreen) {
      this.hasTriedScreen = true;
      fetchScreen();
    }
    if (this.hasAttribute("reading") && !this.hasRead) {
      this.hasRead = true;
      this.takeFocus();
    }
    // A terminal that was closed stays open after the input, for the program's answer.
    this.parentElement?.toggleAttribute("data-has-read", this.hasRead);
    // The editor does not get the focus back, or a line too many of input would land in the source.
    if (!this.hasAttribute("running")) {
      if (this.parentElement === document.activeElement) this.lender?.focus({ preventScroll: true });
      this.lender = null;
    }
  }

  private takeFocus(): void {
    const holder = document.activeElement;
    const isBusyElsewhere = !document.hasFocus() || holder?.matches("code-editor, input, textarea");
    if (isBusyElsewhere && !this.hasAttribute("asked")) return;
    this.lender = holder?.id === "command" ? byID("command") : null;
    byID("stdin")?.focus();
  }

  private send(text: string): void {
    this.value = text;
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }

  private edited(event: InputEvent): void {
    if (event.target === this) return;
    event.stopPropagation();
    screen()?.scrollToEnd();
    if (!event.isComposing) this.sendLines();
  }

  /** Sends the whole lines in the box, such as pasted ones, and leaves the rest to be edited. */
  private sendLines(): void {
    const box = byID<HTMLTextAreaElement>("stdin");
    const end = (box?.value.lastIndexOf("\n") ?? -1) + 1;
    if (!box || end === 0) return;
    this.send(box.value.slice(0, end));
    box.value = box.value.slice(end);
  }

  private press(event: KeyboardEvent): void {
    const COMPOSING = 229; // Safari has ended the composition by the time that it tells of its Enter
    if (event.isComposing || event.keyCode === COMPOSING || event.target instanceof HTMLButtonElement) return;
    const box = byID<HTMLTextAreaElement>("stdin");
    if (box && (event.key === "Enter" || isControl(event, "d"))) {
      // As on Linux, Ctrl-D sends what there is of a line, and ends the input only if there is nothing.
      this.send(box.value + (event.key === "Enter" ? "\n" : ""));
      box.value = "";
      screen()?.scrollToEnd();
      event.preventDefault();
    } else if (SCROLLING_KEYS.includes(event.key) && screen()) {
      screen()?.scrollByKey(event.key);
      event.preventDefault();
    } else if (event.target !== box && (event.ctrlKey || event.metaKey ? event.key === "v" : event.key.length === 1)) {
      // What is typed at the screen goes to the program, or else starts a new command.
      const to = box ?? byID<HTMLTextAreaElement>("command");
      to?.focus();
      if (!box) to?.select();
    }
  }
}

customElements.define("terminal-pane", TerminalPane);

document.addEventListener("keydown", (event: KeyboardEvent): void => {
  const isHere = event.target instanceof Element && event.target.closest("#terminal, #prompt, #rebuild, .tries");
  if (isHere && isControl(event, "c") && !hasSelection(event.target) && byID("stdin")) {
    byID("stop")?.click();
    event.preventDefault();
  }
});
