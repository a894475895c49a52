// The panel that says why a juncture got its label, and takes a correction.

import { mark } from "./diagram.js";
import { byId, type Child, count, fill, h, percent, prose } from "./dom.js";
import {
  LEVELS,
  type Level,
  type Phrased,
  type Place,
  type RuleOutcome,
  type Start,
  type Why,
  type Word,
} from "./types.js";

export interface Inspection {
  phrased: Phrased;
  selected: number;
  why: Why;
  correction: Level | undefined;
  start: Start;
  correct(level: Level): void;
  reveal(place: Place): void;
  keepExample(rule: string, applies: boolean): void;
  keepLine(): void;
}

/** The rules come nearest miss first, and a learned pack may have thousands. */
const MOST_RULES = 150;

export function drawWhy(inspection: Inspection): void {
  const { phrased, selected, why, start } = inspection;
  const [juncture, next] = [phrased.junctures[selected], phrased.junctures[selected + 1]];
  if (!juncture) return;
  const rules = (title: string, matches: boolean): Child[] => {
    const chosen = why.rules.filter((rule) => rule.matches === matches).slice(0, MOST_RULES);
    return chosen.length > 0 ? [h("h3", {}, title), ...chosen.map((rule) => ruleRow(inspection, rule))] : [];
  };
  const odds = phrased.levels
    .filter((level) => level !== "none" && level !== "sentence")
    .map((level) => {
      const value = juncture.odds[LEVELS.indexOf(level)] ?? 0;
      return h("label", {}, `${level} or more`, h("progress", { value }), percent(value));
    });
  fill(
    byId("why"),
    h(
      "header",
      { class: "verdict" },
      h("h2", { lang: start.language }, juncture.text, mark(juncture.level), next?.text),
      h("span", { class: "badge" }, juncture.label),
      juncture.ms > 0 && h("span", { class: "quiet" }, `${juncture.ms} ms`),
      juncture.gold && h("span", { class: "quiet" }, `the corpus has ${juncture.gold}`),
    ),
    h("p", {}, ...prose(why.summary)),
    h("div", { class: "meters" }, ...odds),
    h(
      "dl",
      { class: "neighbours", lang: start.language },
      ...describe("L1", phrased.words[juncture.word]),
      ...describe("R1", juncture.level === "sentence" ? undefined : phrased.words[next?.word ?? -1]),
    ),
    correctionForm(inspection, juncture.level),
    ...rules("Rules that match", true),
    ...rules("Rules that do not", false),
  );
}

function describe(name: string, word: Word | undefined): Child[] {
  if (!word) return [];
  const { lemma, morphemes, upos, tag, dep, chunk, feats, syllables } = word;
  const facts = new Set([morphemes || lemma, upos, tag, dep, chunk, count(syllables, "syllable"), ...feats.split("|")]);
  return [h("dt", {}, name), h("dd", {}, [...facts].filter(Boolean).join(" · "))];
}

function ruleRow({ reveal }: Inspection, rule: RuleOutcome): HTMLElement {
  return h(
    "button",
    { class: "row rule", title: rule.doc, click: () => reveal(rule.place) },
    h("span", {}, h("b", {}, rule.name), h("span", { class: "quiet" }, ` ${rule.action}`)),
    h("span", { class: "reason" }, ...prose(rule.reason)),
  );
}

/** The levels to choose from, and the two ways to keep the choice. */
function correctionForm(inspection: Inspection, found: Level): HTMLElement {
  const { phrased, why, start, correction } = inspection;
  const wanted = correction ?? found;
  const choice = (level: Level): HTMLElement => {
    const attributes = { "data-key": level, "aria-pressed": String(level === wanted) };
    return h("button", { ...attributes, click: () => inspection.correct(level) }, level);
  };
  // A rule that gave the label which was corrected should not apply here; any other should.
  const isAtFault = (rule: RuleOutcome): boolean => wanted !== found && rule.matches && !rule.levels.includes(wanted);
  const fits = (rule: RuleOutcome): boolean => rule.levels.includes(wanted);
  const likely = why.rules.find((rule) => (wanted === found ? rule.matches : isAtFault(rule))) ?? why.rules.find(fits);
  const option = (rule: RuleOutcome): HTMLElement => h("option", { selected: rule === likely }, rule.name);
  const rule = h("select", { "aria-label": "Rule", "data-key": "rule" }, ...why.rules.map(option));
  const sense = h(
    "select",
    { "aria-label": "Whether the rule applies", "data-key": "sense" },
    h("option", {}, "applies here"),
    h("option", { selected: likely !== undefined && isAtFault(likely) }, "does not apply"),
  );
  const keepExample = (): void => inspection.keepExample(rule.value, sense.selectedIndex === 0);
  const keepLine = {
    "data-key": "keep",
    disabled: start.keep === null,
    title: start.keep
      ? `Write the sentence and its breaks to ${start.keep}`
      : "Start the studio with --keep FILE.jsonl",
    click: inspection.keepLine,
  };
  return h(
    "div",
    { class: "correction" },
    h(
      "div",
      { class: "bar" },
      h("span", { class: "quiet" }, "Should be"),
      h("div", { class: "segments", role: "group", "aria-label": "Correct the break" }, ...phrased.levels.map(choice)),
      h("span", { class: "grow" }),
      h("button", keepLine, "Keep as corpus line"),
    ),
    why.rules.length > 0 &&
      h("div", { class: "bar" }, rule, sense, h("button", { click: keepExample }, "Keep as example")),
  );
}
