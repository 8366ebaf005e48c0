// <code-editor name="main.c" text="…" marks="[…]" cursor="{…}" script>: CodeMirror, behaving as a form control.
// It has a value, and sends an input event at each edit. internal/view/source draws it.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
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
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, type KeyBinding, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { linkerScript } from "./linkerscript";

/** What the compiler or the linker said of one line, or of the part of it between from and to. */
interface Mark {
  line: number;
  from?: number;
  to?: number;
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

const grammars: Record<string, typeof c> = { c, h: c, i: c, cc: cpp, cpp, cxx: cpp, hpp: cpp, s: gas, S: gas };

/** make insists on a tab before each command. */
const MAKEFILE = /(^|\/)(GNU)?makefile[^/]*$|\.(mk|mak|make)$/i;

function buildAndRun(): boolean {
  document.getElementById("rebuild")?.click();
  return true;
}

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
    "&": { border: "1px solid var(--line)", borderRadius: "var(--radius)", background: "var(--sunken)" },
    "&.cm-focused": { outline: "2px solid var(--accent)" },
    ".cm-scroller": { font: "0.875rem/1.5 var(--mono)" },
    ".cm-content": { minHeight: "12rem", caretColor: "var(--text)" },
    ".cm-gutters": { border: "0", background: "none", color: "var(--muted)" },
    ".cm-tooltip": { background: "var(--surface)" },
  }),
];

class CodeEditor extends HTMLElement {
  static observedAttributes: string[] = ["text", "marks", "cursor", "script"];

  private view: EditorView | undefined;
  private extensions: Extension = [];
  /** Texts sent as input, whose echo in the text attribute must not undo later typing. */
  private sent: string[] = [];
  /** A link may show that the file is a script, whatever its name. */
  private language = new Compartment();
  /** The selected byte that was last gone to. */
  private visited: number | undefined;

  get value(): string {
    return this.view?.state.doc.toString() ?? "";
  }

  connectedCallback(): void {
    const name = this.getAttribute("name") ?? "";
    const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
    // The browser's own input event comes before CodeMirror has taken the edit in.
    root.addEventListener("input", (event: Event): void => event.stopPropagation());
    this.extensions = [
      look,
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of(MAKEFILE.test(name) ? "\t" : "    "),
      keymap.of([...ownKeys, ...defaultKeymap, ...historyKeymap]),
      this.language.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of((update: ViewUpdate): void => this.updated(update)),
    ];
    const state = EditorState.create({ doc: this.getAttribute("text") ?? "", extensions: this.extensions });
    this.view = new EditorView({ root, parent: root, state });
    this.colour(this.view);
    this.mark(this.view);
    this.goToCursor();
  }

  disconnectedCallback(): void {
    this.view?.destroy();
  }

  attributeChangedCallback(attribute: string, _: string, text: string): void {
    if (!this.view) return;
    if (attribute === "marks") {
      this.mark(this.view);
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
    }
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
  }

  private mark(view: EditorView): void {
    const { doc } = view.state;
    const marks: Mark[] = JSON.parse(this.getAttribute("marks") ?? "null") ?? [];
    const diagnostics = marks.map(({ line, severity, message, ...word }): Diagnostic => {
      const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
      if (word.to && word.to <= text.length) {
        return { from: from + (word.from ?? 0), to: from + word.to, severity, message };
      }
      return { from: to - text.trimStart().length, to, severity, message };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }
}

customElements.define("code-editor", CodeEditor);

document.addEventListener("click", ({ target }: MouseEvent): void => {
  pressed = target instanceof Element && target.closest(".to-line") !== null;
  // A second press of one button selects the same byte, so no attribute will change.
  if (pressed) document.querySelector<CodeEditor>("code-editor")?.goToCursor();
});
