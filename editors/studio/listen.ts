// The listening test: a name, then each clip to hear and score, then the table.

import { byId, count, fill, h, note, signed } from "./dom.js";
import { ask, loadSound, report } from "./server.js";

interface Progress {
  total: number;
  done: number;
  /** The place in this listener's order of the next clip to score. */
  next: number | null;
}

interface Estimate {
  mean: number;
  interval: [number, number] | null;
}

interface Table {
  systems: [string, string];
  listeners: number;
  sentences: number;
  rows: { criterion: string; first: Estimate; second: Estimate; difference: Estimate }[];
}

const CRITERIA = [
  ["Pronunciation", "Are the words clear and right?"],
  ["Intonation", "Does the melody sound natural?"],
  ["Speed", "Is the pace comfortable?"],
  ["Breaks", "Do the pauses fall where they should?"],
] as const;
const GRADES = ["Bad", "Poor", "Fair", "Good", "Excellent"];

const player = byId<HTMLAudioElement>("player");
const form = byId<HTMLFormElement>("scoring");
const next = byId<HTMLButtonElement>("next");
let listener = "";
let place = 0;
let isHeard = false;

function showOnly(id: string): void {
  for (const part of ["welcome", "scoring", "results"]) byId(part).hidden = part !== id;
}

function scores(): number[] {
  const chosen = new FormData(form);
  return CRITERIA.map(([name]) => Number(chosen.get(name)));
}

function updateNext(): void {
  next.disabled = !isHeard || scores().includes(0);
  byId("waiting").textContent = isHeard ? "" : "Listen to the end first.";
}

async function advance(progress: Progress): Promise<void> {
  if (progress.next === null) return drawTable(await ask<Table>("table", { listener }));
  [place, isHeard] = [progress.next, false];
  form.reset();
  updateNext();
  showOnly("scoring");
  byId("count").textContent = `Clip ${progress.done + 1} of ${progress.total}`;
  byId<HTMLProgressElement>("progress").value = progress.done / progress.total;
  form.querySelector("input")?.focus();
  await loadSound(player, "clip", { listener, place });
  // A browser that will not play unasked still shows its play button.
  await player.play().catch(() => undefined);
}

function drawTable({ systems, listeners, sentences, rows }: Table): void {
  const cell = ({ mean, interval }: Estimate, write: (figure: number) => string): HTMLElement =>
    h("td", {}, write(mean), interval && h("span", { class: "reason" }, interval.map(write).join(" to ")));
  const plain = (figure: number): string => figure.toFixed(2);
  const body = rows.map(({ criterion, first, second, difference }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, criterion),
      cell(first, plain),
      cell(second, plain),
      cell(difference, (figure) => signed(figure, 2)),
    ),
  );
  const heads = ["", ...systems, "Difference"].map((name) => h("th", { scope: "col" }, name));
  fill(
    byId("table"),
    h("table", {}, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...body)),
    note(`Means of ${count(listeners, "listener")} and ${count(sentences, "sentence")}, with 95% intervals.`),
  );
  showOnly("results");
}

fill(
  byId("criteria"),
  ...CRITERIA.map(([name, question]) =>
    h(
      "fieldset",
      {},
      h("legend", {}, h("b", {}, name), h("span", { class: "quiet" }, ` ${question}`)),
      ...GRADES.map((grade, index) =>
        h("label", {}, h("input", { type: "radio", name, value: index + 1 }), `${index + 1} ${grade}`),
      ),
    ),
  ),
);

byId("welcome").addEventListener("submit", (event) => {
  event.preventDefault();
  listener = byId<HTMLInputElement>("listener").value;
  ask<Progress>("progress", { listener }).then(advance).catch(report);
});

form.addEventListener("change", updateNext);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  next.disabled = true;
  ask<Progress>("score", { listener, place, scores: scores() }).then(advance).catch(report).finally(updateNext);
});

// A digit scores the row in focus and moves to the next row.
form.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = document.activeElement?.closest("fieldset");
  const grade = row?.querySelectorAll("input")[Number.parseInt(event.key, 10) - 1];
  if (grade) {
    grade.click();
    (row?.nextElementSibling?.querySelector("input") ?? grade).focus();
  } else if (event.code === "KeyR") {
    player.currentTime = 0;
    player.play().catch(report);
  }
});

player.addEventListener("ended", () => {
  isHeard = true;
  updateNext();
});
player.addEventListener("error", () => report("This browser cannot play the clip. Try WAV or FLAC files."));
