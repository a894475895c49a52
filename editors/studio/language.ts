// Colours for `.rules` text. The words come from the TextMate grammar, so that every editor agrees.

import { repository } from "../../grammar/rules.tmLanguage.json";
import { StreamLanguage, type StringStream } from "./codemirror.js";

const KINDS: [RegExp, string][] = [
  [repository.doc.match, "meta"],
  [repository.comment.match, "comment"],
  [repository.string.match, "string"],
  [repository.regex.match, "string"],
  [repository.value.match, ""],
  [repository.keyword.match, "keyword"],
  [repository.operator.match, "keyword"],
  [repository.level.match, "atom"],
  [repository.juncture.match, "labelName"],
  [repository.number.match, "number"],
  [repository.neighbour.match, "propertyName"],
  [repository.name.match, "typeName"],
  [repository.word.match, ""],
].map(([pattern = "", kind = ""]) => [new RegExp(pattern, "uy"), kind]);

const DEFINITION = new RegExp(repository.definition.match, "uy");

interface State {
  /** The next word is the name that a declaration gives. */
  naming: boolean;
}

function token(stream: StringStream, state: State): string | null {
  if (stream.eatSpace()) return null;
  const matches = (pattern: RegExp): boolean => {
    pattern.lastIndex = stream.pos;
    return pattern.test(stream.string);
  };
  const isName = state.naming;
  state.naming = !isName && matches(DEFINITION);
  const [pattern, kind] = KINDS.find(([pattern]) => matches(pattern)) ?? [];
  stream.pos = pattern?.lastIndex ?? stream.pos + 1;
  return isName ? "variableName.definition" : kind || null;
}

export const rulesLanguage = StreamLanguage.define<State>({
  startState: (): State => ({ naming: false }),
  token,
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
});
