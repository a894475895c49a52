// The panels that show the corpus: its scores with what an edit changed, and a concordance.

import { mark } from "./diagram.js";
import { byId, type Child, count, fill, h, note, signed } from "./dom.js";
import type { Concordance, Line, Lines, Scores } from "./types.js";

export type ShowLine = (line: Line) => void;

function concordance({ total, lines }: Lines, show: ShowLine): Child[] {
  const lang = byId("text").lang;
  const row = (line: Line): HTMLElement => {
    const outcome = line.before ? `${line.before} → ${line.level}` : line.level;
    return h(
      "button",
      {
        class: "row line",
        "data-key": `${line.utterance} ${line.juncture}`,
        title: line.rule ?? "",
        click: () => show(line),
      },
      h("span", { class: "left", lang }, h("span", {}, line.left)),
      mark(line.before ? line.level : (line.gold ?? line.level)),
      h("span", { class: "right", lang }, line.right),
      h("span", { class: "place" }, outcome),
    );
  };
  return [
    ...lines.map(row),
    total > lines.length && note(`The first ${lines.length} of ${total.toLocaleString("en")}.`),
  ];
}

function table(heads: string[], rows: Child[][]): HTMLElement {
  const row = ([head, ...cells]: Child[]): HTMLElement =>
    h("tr", {}, h("th", { scope: "row" }, head), ...cells.map((cell) => h("td", {}, cell)));
  const head = h("tr", {}, ...heads.map((name) => h("th", { scope: "col" }, name)));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows.map(row)));
}

function change(points: number): HTMLElement {
  return h("span", { class: points >= 0.005 ? "good" : points <= -0.005 ? "bad" : "quiet" }, signed(points, 2));
}

export function drawScores({ words, rows, fixed, broke, moved }: Scores, show: ShowLine): void {
  const section = (title: string, lines: Lines, kind: string): Child[] =>
    lines.total > 0 ? [h("h3", { class: kind }, `${title} ${lines.total}`), ...concordance(lines, show)] : [];
  const cells = rows.map((row) => [
    `${row.level} or more${row.bare ? ", no punctuation" : ""}`,
    ...[row.precision, row.recall, row.f1].map((figure) => figure.toFixed(1)),
    change(row.change),
  ]);
  const isSame = fixed.total + broke.total + moved.total === 0;
  fill(
    byId("scores"),
    rows.length > 0
      ? table([count(words, "word"), "Precision", "Recall", "F1", "Change"], cells)
      : note("The corpus has no breaks to score against."),
    isSame && note("No break differs from those of the saved rules. Edit a rule to see what it fixes and breaks."),
    ...section("Broke", broke, "bad"),
    ...section("Fixed", fixed, "good"),
    ...section("Moved", moved, ""),
  );
  const headline = rows.find((row) => row.level !== "word") ?? rows[0];
  fill(byId("scores-count"), headline?.f1.toFixed(1), " ", !isSame && headline && change(headline.change));
}

export function drawConcordance({ hits, junctures, labelled, shares }: Concordance, show: ShowLine): void {
  const cells = shares.map((share) => [
    `${share.level} or more`,
    `${share.hits.toFixed(1)}%`,
    `${share.all.toFixed(1)}%`,
  ]);
  const heads = [
    labelled ? "Breaks in the corpus" : "Breaks of the pack",
    count(hits.total, "hit"),
    count(junctures, "juncture"),
  ];
  fill(
    byId("hits"),
    hits.total > 0 ? table(heads, cells) : note("No juncture matches."),
    labelled &&
      hits.total > 0 &&
      h("p", { class: "legend quiet" }, "The bars are the corpus’s breaks. On the right is the pack’s."),
    ...concordance(hits, show),
  );
}
