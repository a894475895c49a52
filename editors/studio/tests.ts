// The panels that show the pack's own tests: the rules' examples, and the snapshots that changed.

import { byId, type Child, count, fill, h, note, prose } from "./dom.js";
import type { Example, Snapshot } from "./types.js";

/** With thousands of examples, drawing them all would slow each keystroke. */
const MOST_ROWS = 300;

export function drawExamples(examples: Example[], choose: (example: Example) => void): void {
  const failing = examples.filter((example) => example.failure !== null);
  const passing = examples.filter((example) => example.failure === null);
  const row = (example: Example): HTMLElement =>
    h(
      "button",
      { class: "row", click: () => choose(example) },
      example.failure === null ? h("span", { class: "good" }, "✓") : h("span", { class: "bad" }, "✗"),
      h(
        "span",
        { class: "grow" },
        h("span", { lang: byId("text").lang }, example.text),
        example.failure !== null && h("span", { class: "reason" }, ...prose(example.failure)),
      ),
      h("span", { class: "place" }, example.rule),
    );
  const section = (title: string, chosen: Example[]): Child[] =>
    chosen.length > 0 ? [h("h3", {}, `${title} ${chosen.length}`), ...chosen.slice(0, MOST_ROWS).map(row)] : [];
  fill(
    byId("examples"),
    examples.length === 0 && note('No rule has an example. Under a rule, write `example "It rains | we stay."`'),
    ...section("Failing", failing),
    ...section("Passing", passing),
  );
  const tally = failing.length > 0 ? h("span", { class: "bad" }, `${failing.length} ✗`) : `${passing.length} ✓`;
  fill(byId("examples-count"), examples.length > 0 && tally);
}

/** A snapshot's line, with its heading and its `[label rule]`s set apart from the words. */
function marked(line: string): Child[] {
  return line.split(/(^\w+:|\[[^[\]]*\])/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

export function drawSnapshots(
  changes: Snapshot[],
  show: (text: string) => void,
  accept: (changes: Snapshot[]) => void,
): void {
  const lang = byId("text").lang;
  const card = (change: Snapshot): HTMLElement =>
    h(
      "article",
      { class: "snapshot" },
      ...change.lines.map((line) => h(line.startsWith("-") ? "del" : "ins", { lang }, ...marked(line.slice(2)))),
      h(
        "div",
        { class: "bar" },
        h("span", { class: "place grow" }, change.file),
        h("button", { click: () => show(change.text) }, "Show"),
        h("button", { "data-key": "accept", click: () => accept([change]) }, "Accept"),
      ),
    );
  const all = h("button", { click: () => accept(changes) }, `Accept ${count(changes.length, "change")}`);
  fill(
    byId("snapshots"),
    changes.length > 0
      ? h(
          "div",
          { class: "bar" },
          h("span", { class: "grow quiet" }, "To reject a change, undo the edit that made it."),
          all,
        )
      : note("No snapshot has changed. They hold the phrasing of the sentences in the pack’s `tests` folder."),
    ...changes.slice(0, MOST_ROWS).map(card),
  );
  fill(byId("snapshots-count"), changes.length > 0 && h("span", { class: "warn" }, String(changes.length)));
}
