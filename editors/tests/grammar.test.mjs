// The TextMate grammar, run by VS Code's own engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("../grammar/rules.tmLanguage.json", "utf8")),
});
const grammar = await registry.loadGrammar("source.rulec");

function scopeOf(line, text) {
  const token = grammar.tokenizeLine(line, null).tokens.find((it) => line.slice(it.startIndex, it.endIndex) === text);
  return token?.scopes.at(-1).replace(".rulec", "");
}

test("each part of a rule has its scope", () => {
  for (const [line, text, scope] of [
    ["rule 주제_뒤: must minor.H", "주제_뒤", "entity.name.function"],
    ["rule a: must minor.H", "minor.H", "constant.language"],
    ["  when Topic _ and L1.syllables > 2", "_", "keyword.control.juncture"],
    ["  when after_punct.words > 2", "after_punct.words", "variable.other"],
    ["  when _ [dep = list]", "list", "variable.other"],
    ['labels { none "#" } # marks', '"#"', "string.quoted.double"],
    ['labels { none "#" } # marks', "# marks", "comment.line.number-sign"],
    ['  example "a \\| b ~ c"', "~", "keyword.control.juncture"],
    ['  example "a \\| b ~ c"', "\\|", "constant.character.escape"],
    ["  when L1.form matches /#\\/x/", "/#\\/x/", "string.regexp"],
  ]) {
    assert.equal(scopeOf(line, text), scope, `${text} in ${line}`);
  }
});

test("every keyword of the parser's grammar is coloured", () => {
  const rules = readFileSync("../grammar/rules.pest", "utf8").match(/^(k_\w+|kin|bracket|bound|operator)\s*=.*/gm);
  const keywords = rules.flatMap((rule) => rule.match(/(?<=")[a-z]+(?=")/g));
  assert.ok(keywords.length > 30);
  for (const keyword of keywords) assert.match(scopeOf(keyword, keyword), /^keyword/, keyword);
});
