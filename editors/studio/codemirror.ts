// The parts of CodeMirror that the page uses. They are bundled apart, so that a change to the page leaves them alone.

export type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
export { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
export type { StringStream } from "@codemirror/language";
export { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
export type { Diagnostic } from "@codemirror/lint";
export { lintKeymap, setDiagnostics } from "@codemirror/lint";
export { search, searchKeymap } from "@codemirror/search";
export type { Extension, Text } from "@codemirror/state";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export type { DecorationSet, Tooltip } from "@codemirror/view";
export {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
