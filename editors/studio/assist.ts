// The editor's extensions: completion, hover, and the marks beside examples.

import * as cm from "./codemirror.js";
import { h, prose } from "./dom.js";
import type { Example, Position, Range } from "./types.js";

/** Asks the server about a position in the open file. */
export type Inquiry = <Answer>(route: string, position: Position) => Promise<Answer>;

interface Suggestion {
  label: string;
  detail: string;
  doc: string;
  range: Range;
}

export function positionOf(doc: cm.Text, offset: number): Position {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

export function spanOf(doc: cm.Text, range: Range): { from: number; to: number } {
  const offset = (position: Position): number => {
    if (position.line >= doc.lines) return doc.length;
    const line = doc.line(position.line + 1);
    return Math.min(line.from + position.character, line.to);
  };
  return { from: offset(range.start), to: offset(range.end) };
}

export function completion(inquire: Inquiry): cm.Extension {
  const source = async (context: cm.CompletionContext): Promise<cm.CompletionResult | null> => {
    if (!context.explicit && !context.matchBefore(/[\p{L}.]/u)) return null;
    const { doc } = context.state;
    const found = await inquire<Suggestion[]>("complete", positionOf(doc, context.pos));
    if (!found[0]) return null;
    const options = found.map(({ label, detail, doc }) => ({ label, detail, ...(doc && { info: doc }) }));
    return { from: spanOf(doc, found[0].range).from, options, validFor: /^[\p{L}\p{N}_]*$/u };
  };
  // With nothing selected at first, Enter after a finished word still starts a new line.
  return cm.autocompletion({ override: [source], icons: false, selectOnOpen: false });
}

export function hover(inquire: Inquiry): cm.Extension {
  return cm.hoverTooltip(async (view, offset): Promise<cm.Tooltip | null> => {
    const { doc } = view.state;
    const found = await inquire<{ title: string; doc: string; range: Range } | null>("hover", positionOf(doc, offset));
    if (!found) return null;
    const { from, to } = spanOf(doc, found.range);
    const dom = h("div", { class: "hover" }, h("code", {}, found.title), h("p", {}, ...prose(found.doc)));
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  });
}

export const setExamples = cm.StateEffect.define<Example[]>();

export const exampleMarks = cm.StateField.define<cm.DecorationSet>({
  create: () => cm.Decoration.none,
  update(marks, transaction): cm.DecorationSet {
    const examples = transaction.effects.find((effect) => effect.is(setExamples))?.value as Example[] | undefined;
    if (!examples) return marks.map(transaction.changes);
    const doc = transaction.newDoc;
    const marked = examples.map(({ range, failure }) => {
      const attributes = { "data-example": failure === null ? "passes" : "fails" };
      return cm.Decoration.line({ attributes }).range(doc.lineAt(spanOf(doc, range).from).from);
    });
    return cm.Decoration.set(marked, true);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});
