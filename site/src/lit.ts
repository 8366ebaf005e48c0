// Lights the shared selection in the editor. It is a decoration, so it never moves the cursor.
import { type Extension, type Range, StateEffect, StateField, type Text, type Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** A line or, if it has a to, the part of it between from and to. */
export interface Span {
  line: number;
  from?: number;
  to?: number;
}

/** What is lit, and for which selection. */
export interface Lit {
  for: string;
  spans: Span[];
}

/** Finds a span in a text that may have changed since. A whole line begins after its indentation. */
export function rangeOf(doc: Text, span: Span): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(Math.max(span.line, 1), doc.lines));
  if (span.to && span.to <= text.length) return { from: from + (span.from ?? 0), to: from + span.to };
  return { from: to - text.trimStart().length, to };
}

export const light = StateEffect.define<Span[]>();

const litLine = Decoration.line({ class: "cm-lit" });
const litWord = Decoration.mark({ class: "cm-lit-word" });

function decorate(doc: Text, spans: Span[]): DecorationSet {
  const ranges = spans.flatMap((span: Span): Range<Decoration>[] => {
    const { from, to } = rangeOf(doc, span);
    const line = litLine.range(doc.lineAt(from).from);
    return span.to && from < to ? [line, litWord.range(from, to)] : [line];
  });
  return Decoration.set(ranges, true);
}

const decorations = StateField.define<DecorationSet>({
  create: (): DecorationSet => Decoration.none,
  update(set: DecorationSet, transaction: Transaction): DecorationSet {
    for (const effect of transaction.effects) {
      if (effect.is(light)) return decorate(transaction.newDoc, effect.value);
    }
    return set.map(transaction.changes);
  },
  provide: (field: StateField<DecorationSet>): Extension => EditorView.decorations.from(field),
});

export const lighting: Extension = [
  decorations,
  EditorView.theme({
    ".cm-lit": { background: "var(--selected)", boxShadow: "inset 3px 0 var(--selected-line)" },
    ".cm-lit-word": { borderRadius: "2px", boxShadow: "0 0 0 1px var(--selected-line)" },
  }),
];
