// Keeps what the student does before the engine has come. The page's controller then takes the list, and
// listens for itself. The attributes mean here what they do in wasm/page/events.go.
import { type Dropped, dropped } from "./drop";

/** userfile.MaxFiles, which the build fills in. */
declare const MOST_FILES: number;

/** An action has a control if a later value of that control may replace it. */
type Kept = { action: string; control?: Element } | { picked: File[] } | { dropped: Promise<Dropped[]> };

/** Tells the engine that the next action names something on the page that was drawn in advance. */
const AS_DRAWN = "as-drawn?";

function arg(key: string, value: string): string {
  return `&${key}=${encodeURIComponent(value)}`;
}

/** An action on a view's state names the view, since an earlier click may have opened another. */
function inView(action: string, control: Element): string {
  const id = control.closest("#view > [id^=view-], #editor > [id^=view-]")?.id.slice("view-".length);
  return id && /^(set|store|turn)\?/.test(action) ? action + arg("view", id) : action;
}

/** A phone shows one pane at a time. All are drawn already, so turning to another need not wait. */
function turnPane(button: HTMLElement): void {
  document.documentElement.dataset.pane = button.id.slice("pane-".length);
  for (const other of document.querySelectorAll("#panes button")) other.ariaPressed = String(other === button);
  button.removeAttribute("data-kept");
}

export class Early {
  /** The page has shown the first example, as it was drawn when the site was built. */
  isDrawn = false;
  /** The Command box holds a line that has not been entered. */
  isTyping = false;
  private kept: Kept[] = [];
  /** A term, if that was the last thing clicked. Its entry comes with the engine. */
  private term: HTMLElement | null = null;
  private readonly listening = new AbortController();

  constructor() {
    this.on("click", (_, target) => this.click(target));
    this.on("keydown", (event, target) => this.press(event, target));
    this.on("input", (_, target) => this.input(target as HTMLInputElement));
    this.on("change", (_, target) => this.pick(target as HTMLInputElement));
    this.on("dragover", (event) => this.drag(event));
    this.on("drop", (event) => this.drag(event));
  }

  take(): Kept[] {
    this.listening.abort();
    setTimeout((): void => this.term?.click()); // once the controller has drawn
    return this.kept;
  }

  private on<Type extends keyof DocumentEventMap>(
    type: Type,
    handle: (event: DocumentEventMap[Type], target: Element) => void,
  ): void {
    const listener = (event: DocumentEventMap[Type]): void => {
      if (event.target instanceof Element) handle(event, event.target);
    };
    document.addEventListener(type, listener, { signal: this.listening.signal });
  }

  private keep(action: string, control: Element, isValue = false): void {
    if (control.closest("main") && !control.closest("#prompt")) this.kept.push({ action: AS_DRAWN });
    this.kept.push({ action, control: isValue ? control : undefined });
  }

  private last(): { action?: string; control?: Element } {
    const last = this.kept.at(-1);
    return last && "action" in last ? last : {};
  }

  /** Nothing has answered the first press, so a second is impatience. It must not undo the first. */
  private keepOnce(action: string, control: Element): void {
    if (this.last().action !== action) this.keep(action, control);
    control.toggleAttribute("data-kept", true);
  }

  private click(target: Element): void {
    this.term = target.closest(".term");
    this.term?.toggleAttribute("data-kept", true);
    const button = target.closest<HTMLElement>("[data-click], [data-submit]");
    if (button?.dataset.click) this.keepOnce(inView(button.dataset.click, button), button);
    else if (button?.dataset.submit) this.enter(document.getElementById(button.dataset.submit) as HTMLInputElement);
    if (button?.matches("#panes button")) turnPane(button);
  }

  private enter(box: HTMLInputElement): void {
    const action = inView(box.dataset.enter ?? "", box) + arg("value", box.value);
    if (box.id === "command") {
      this.keepOnce(action + arg("show", "true"), box); // an earlier action may put another line in the box
      this.isTyping = false;
    } else {
      this.keepOnce(action, box);
      box.value = "";
    }
  }

  private press(event: KeyboardEvent, target: Element): void {
    const COMPOSING = 229; // Safari has ended the composition by the time that it tells of its Enter
    const isChord = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!event.key || isChord || event.isComposing || event.keyCode === COMPOSING) return;
    const attribute = `data-key-${event.key.toLowerCase()}`;
    const owner = target.closest(`[${CSS.escape(attribute)}]:not(#command)`);
    if (event.key === "Enter" && target.matches("[data-enter]")) this.enter(target as HTMLInputElement);
    else if (owner) this.keep(inView(owner.getAttribute(attribute) ?? "", owner), owner);
    else if (["Enter", " "].includes(event.key) && target.matches("[data-click]:not(button)")) this.click(target);
    else return;
    event.preventDefault();
  }

  private input(source: HTMLInputElement): void {
    if (source.id === "command") {
      this.isTyping = true;
      source.removeAttribute("data-kept");
    }
    const control = source.closest<HTMLElement>("[data-input]");
    if (!control) return;
    const action = inView(control.dataset.input ?? "", control) + arg("value", source.value);
    const last = this.last();
    if (last.control === control) last.action = action;
    else this.keep(action, control, true);
  }

  private pick(input: HTMLInputElement): void {
    if (input.type !== "file") return;
    this.keepFiles({ picked: Array.from(input.files ?? []) });
    input.value = "";
  }

  /** Left to itself, the browser would open a dropped file in the page's place. */
  private drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files") || document.documentElement.dataset.state === "poster") return;
    event.preventDefault();
    if (event.type === "drop") this.keepFiles({ dropped: dropped(event.dataTransfer, MOST_FILES) });
  }

  private keepFiles(files: Kept): void {
    this.kept.push(files);
    document.querySelector("#add")?.closest("label")?.toggleAttribute("data-kept", true);
  }
}
