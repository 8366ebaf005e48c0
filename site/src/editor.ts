// <code-editor name="main.c" text="…" marks="[…]" lit="{…}" cursor="{…}" script>: CodeMirror, behaving as a
// form control. It has a value, and sends an input event at each edit. If it holds an <input>, that reports the
// cursor's place as "LINE:COLUMN". internal/view/source draws it.
import { defaultKeymap, history, historyField, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import { gas } from "@codemirror/legacy-modes/mode/gas";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type StateEffect, type Transaction } from "@codemirror/state";
import {
  type BlockInfo,
  EditorView,
  type KeyBinding,
  keymap,
  lineNumbers,
  tooltips,
  type ViewUpdate,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { linkerScript } from "./linkerscript";
import { type Lit, light, lighting, rangeOf, type Span } from "./lit";

/** What the compiler or the linker said of a line or a word. */
interface Mark extends Span {
  severity: "error" | "warning";
  message: string;
}

/** The byte of the file that is selected, and where that is in the editor's text. */
interface Cursor {
  byte: number;
  at: number;
}

/** The latest click was on a button that leads to a line. */
let pressed = false;

/** How long the cursor must rest, in milliseconds, before its line is selected. */
const PAUSE = 250;

/** What each editor held when its file was closed, by its ID. A selection may close a file at any time. */
const closed = new Map<string, { state: { doc: string }; scroll: StateEffect<unknown> | undefined }>();

const grammars: Record<string, typeof c> = { c, h: c, i: c, cc: cpp, cpp, cxx: cpp, hpp: cpp, s: gas, S: gas };

/** make insists on a tab before each command. */
const MAKEFILE = /(^|\/)(GNU)?makefile[^/]*$|\.(mk|mak|make)$/i;

function buildAndRun(): boolean {
  document.getElementById("rebuild")?.click();
  return true;
}

/** The latest thing done was to press Tab. Whoever comes into the editor so, and types nothing, is only passing through. */
let isTabbing = false;

function indent(view: EditorView): boolean {
  if (!view.state.selection.main.empty) return indentMore(view);
  view.dispatch(view.state.replaceSelection(view.state.facet(indentUnit)), {
    scrollIntoView: true,
    userEvent: "input",
  });
  return true;
}

const ownKeys: KeyBinding[] = [
  { key: "Ctrl-Enter", run: buildAndRun },
  { key: "Mod-Enter", run: buildAndRun },
  { key: "Tab", run: indent, shift: indentLess },
  // Every edit is saved already; the browser would offer to save the page.
  { key: "Mod-s", run: (): boolean => true },
];

/** Scripts have their numbers and section names coloured too. */
const scriptLanguage = StreamLanguage.define(linkerScript);
const script: Extension = [
  scriptLanguage,
  syntaxHighlighting(
    HighlightStyle.define(
      [
        { tag: tags.number, color: "var(--hue-1)" },
        { tag: tags.labelName, color: "var(--hue-2)" },
      ],
      { scope: scriptLanguage },
    ),
  ),
];

const look: Extension = [
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
      { tag: tags.string, color: "var(--hue-2)" },
      { tag: [tags.keyword, tags.typeName, tags.meta, tags.standard(tags.variableName)], color: "var(--hue-3)" },
    ]),
  ),
  EditorView.theme({
    "&": { flex: "1", minWidth: "0", minHeight: "0", background: "var(--sunken)" },
    "&.cm-focused": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
    ".cm-scroller": { flex: "1", overflow: "auto", font: "var(--small)/1.5 var(--mono)" },
    ".cm-content": { caretColor: "var(--text)" },
    ".cm-lineNumbers": { cursor: "pointer" },
    ".cm-gutter-lint": { width: "1.1em" },
    ".cm-gutter-lint .cm-gutterElement": { padding: "0.25em 0 0" },
    ".cm-gutters": { border: "0", background: "none", color: "var(--muted)" },
    ".cm-tooltip": { background: "var(--surface)" },
  }),
];

class CodeEditor extends HTMLElement {
  static observedAttributes: string[] = ["text", "marks", "lit", "cursor", "script"];

  private view: EditorView | undefined;
  private extensions: Extension = [];
  /** Texts sent as input, whose echo in the text attribute must not undo later typing. */
  private sent: string[] = [];
  /** A link may show that the file is a script, whatever its name. */
  private language = new Compartment();
  /** The selected byte that was last gone to. */
  private visited: number | undefined;
  /** The selection that was last scrolled to, and whether the editor is waiting to be shown before it can scroll. */
  private revealed: string | undefined;
  private isWaiting = false;
  private resizes = new ResizeObserver((): void => {
    if (this.isWaiting) this.reveal();
  });
  private pause: number | undefined;
  /** Where the editor is scrolled to. It cannot be asked once it has left the page. */
  private place: StateEffect<unknown> | undefined;

  get value(): string {
    return this.view?.state.doc.toString() ?? "";
  }

  connectedCallback(): void {
    const name = this.getAttribute("name") ?? "";
    const standIn = this.querySelector("textarea");
    const takesFocus = standIn !== null && standIn === document.activeElement;
    const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
    // The browser's own input event comes before CodeMirror has taken the edit in.
    root.addEventListener("input", (event: Event): void => event.stopPropagation());
    this.extensions = [
      look,
      lighting,
      lineNumbers({
        domEventHandlers: { click: (view: EditorView, line: BlockInfo): boolean => this.pickLine(view, line) },
      }),
      EditorView.domEventHandlers({
        // After a quick tap, the cursor has yet to move.
        click: (event: MouseEvent, view: EditorView): void =>
          this.pick(view.state, true, view.posAtCoords(event, false)),
        blur: (): void => clearTimeout(this.pause),
        focus: (_: FocusEvent, view: EditorView): void => view.setTabFocusMode(isTabbing),
      }),
      EditorView.domEventObservers({
        scroll: (_: Event, view: EditorView): void => {
          this.place = view.scrollSnapshot();
        },
      }),
      lintGutter(),
      // A mark's message must not cover the tabs above the editor.
      tooltips({ tooltipSpace: (view: EditorView): DOMRect => view.dom.getBoundingClientRect() }),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of(MAKEFILE.test(name) ? "\t" : "    "),
      keymap.of([...ownKeys, ...defaultKeymap, ...historyKeymap]),
      this.language.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      EditorView.updateListener.of((update: ViewUpdate): void => this.updated(update)),
    ];
    const config = { doc: this.getAttribute("text") ?? "", extensions: this.extensions };
    const before = closed.get(this.id);
    const isSame = before?.state.doc === config.doc;
    const state = isSame
      ? EditorState.fromJSON(before.state, config, { history: historyField })
      : EditorState.create(config);
    this.place = isSame ? before.scroll : undefined;
    this.view = new EditorView({ root, parent: root, state, scrollTo: this.place });
    this.colour(this.view);
    this.mark(this.view);
    this.light(this.view);
    this.goToCursor();
    this.resizes.observe(this);
    if (standIn) this.replace(standIn, this.view, takesFocus);
  }

  /** Goes on from the plain box that opening.ts lent the student until this script came. */
  private replace(standIn: HTMLTextAreaElement, view: EditorView, takesFocus: boolean): void {
    standIn.remove();
    this.sent = Reflect.get(standIn, "typed");
    if (standIn.value !== this.value)
      view.dispatch({ changes: { from: 0, to: this.value.length, insert: standIn.value } });
    if (!takesFocus) return;
    view.dispatch({ selection: { anchor: standIn.selectionStart, head: standIn.selectionEnd }, scrollIntoView: true });
    view.focus();
  }

  disconnectedCallback(): void {
    clearTimeout(this.pause);
    this.resizes.disconnect();
    if (!this.view) return;
    closed.set(this.id, { state: this.view.state.toJSON({ history: historyField }), scroll: this.place });
    this.view.destroy();
  }

  attributeChangedCallback(attribute: string, _: string, text: string): void {
    if (!this.view) return;
    if (attribute === "marks") {
      this.mark(this.view);
    } else if (attribute === "lit") {
      this.light(this.view);
    } else if (attribute === "script") {
      this.colour(this.view);
    } else if (attribute === "cursor") {
      if (this.cursor()?.byte !== this.visited) this.goToCursor();
    } else if (this.sent.includes(text)) {
      this.sent.splice(0, this.sent.indexOf(text) + 1);
    } else if (text !== this.value) {
      this.sent = [];
      // The text is another tab's, a command's or a restored one. Ctrl+Z must not take it back.
      const selection = { anchor: Math.min(this.view.state.selection.main.head, text.length) };
      this.view.setState(EditorState.create({ doc: text, selection, extensions: this.extensions }));
      this.colour(this.view);
      this.mark(this.view);
      this.light(this.view);
    }
  }

  override focus(): void {
    this.view?.focus();
  }

  /** Scrolls to what is lit, or waits until the editor has a size. */
  reveal(): void {
    const first = this.lit()?.spans[0];
    this.isWaiting = this.clientHeight === 0;
    if (!this.view || !first || this.isWaiting) return;
    const { from } = rangeOf(this.view.state.doc, first);
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: Math.min(60, this.clientHeight / 3) }) });
  }

  /** Shows the selected byte. The keyboard follows only if a button that leads to a line has just been pressed. */
  goToCursor(): void {
    const cursor = this.cursor();
    this.visited = cursor?.byte;
    if (!this.view || !cursor) return;
    const anchor = Math.min(cursor.at, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor } });
    if (pressed) {
      this.view.dispatch({ effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      this.view.focus();
    }
  }

  private cursor(): Cursor | null {
    return JSON.parse(this.getAttribute("cursor") ?? "null");
  }

  private lit(): Lit | null {
    return JSON.parse(this.getAttribute("lit") ?? "null");
  }

  /** Lights the selection. Whoever is working in the editor is never scrolled away from the cursor. */
  private light(view: EditorView): void {
    const lit = this.lit();
    view.dispatch({ effects: light.of(lit?.spans ?? []) });
    if (lit?.for !== this.revealed && !view.hasFocus) this.reveal();
    this.revealed = lit?.for;
  }

  /** Selects the line of a place, which is the cursor's unless it is given, or withName the name there. */
  private pick(state: EditorState, withName: boolean, head: number = state.selection.main.head): void {
    const { empty } = state.selection.main;
    const line = state.doc.lineAt(head);
    const column = [...line.text.slice(0, head - line.from)].length + 1;
    this.report(line.number, withName && empty && head < line.to ? column : 0);
  }

  private pickLine(view: EditorView, line: BlockInfo): boolean {
    this.report(view.state.doc.lineAt(line.from).number, 0);
    return true;
  }

  private report(line: number, column: number): void {
    clearTimeout(this.pause);
    const control = this.querySelector("input");
    if (!control) return;
    control.value = `${line}:${column}`;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  private colour(view: EditorView): void {
    const name = this.getAttribute("name") ?? "";
    const grammar = grammars[name.slice(name.lastIndexOf(".") + 1)];
    const byName = grammar ? StreamLanguage.define(grammar) : [];
    view.dispatch({ effects: this.language.reconfigure(this.hasAttribute("script") ? script : byName) });
  }

  private updated(update: ViewUpdate): void {
    if (update.docChanged) {
      pressed = false;
      this.sent.push(this.value);
      this.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const byPointer = update.transactions.some((t: Transaction): boolean => t.isUserEvent("select.pointer"));
    if ((update.docChanged || update.selectionSet) && update.view.hasFocus) {
      clearTimeout(this.pause);
      // A click selects when it ends. A name that is being typed is no symbol yet, so typing selects only its line.
      if (!byPointer) this.pause = window.setTimeout((): void => this.pick(update.state, !update.docChanged), PAUSE);
    }
  }

  private mark(view: EditorView): void {
    const { doc } = view.state;
    const marks: Mark[] = JSON.parse(this.getAttribute("marks") ?? "null") ?? [];
    const diagnostics = marks.map((mark: Mark): Diagnostic => ({ ...mark, ...rangeOf(doc, mark) }));
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }
}

customElements.define("code-editor", CodeEditor);

document.addEventListener("click", ({ target }: MouseEvent): void => {
  pressed = target instanceof Element && target.closest(".to-line") !== null;
  // A second press of one button selects the same byte, so no attribute will change.
  const editor = pressed ? document.querySelector<CodeEditor>("code-editor") : null;
  editor?.goToCursor();
  editor?.reveal();
});

function noteTabbing(event: Event): void {
  if (event instanceof KeyboardEvent && event.key === "Shift") return;
  isTabbing = event instanceof KeyboardEvent && event.key === "Tab";
  const editor =
    event.target instanceof CodeEditor ? event.target.shadowRoot?.querySelector<HTMLElement>(".cm-editor") : null;
  if (editor && !isTabbing) EditorView.findFromDOM(editor)?.setTabFocusMode(false);
}

document.addEventListener("keydown", noteTabbing, true);
document.addEventListener("pointerdown", noteTabbing, true);
