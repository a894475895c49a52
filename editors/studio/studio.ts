// The studio: each edit is checked, and every panel follows the last rules that compiled.

import { setUpChrome, showTab } from "./chrome.js";
import { drawConcordance, drawScores } from "./corpus.js";
import { byId, fill, note } from "./dom.js";
import { Editor } from "./editor.js";
import { SentenceView } from "./sentence.js";
import { ask, coalesced, messageOf, report, tell } from "./server.js";
import { drawExamples, drawSnapshots } from "./tests.js";
import type { Buffers, Checked, Concordance, Example, Line, Scores, Snapshot, Start } from "./types.js";

const start = await ask<Start>("start");
const rate = byId<HTMLInputElement>("rate");
const rulesOnly = byId<HTMLInputElement>("rules-only");
const condition = byId<HTMLInputElement>("condition");
const NO_CORPUS = "Start the studio with `--corpus FILE` to score and search a corpus.";

/** The last edits that compiled. */
let compiled: Buffers = {};
let edits = 0;

const speakingRate = (): number => 2 ** rate.valueAsNumber;
const settings = (): object => ({ buffers: compiled, rate: speakingRate(), rulesOnly: rulesOnly.checked });
const showLine = (line: Line): void => sentence.show(line.text, line);

/** Keeps a panel up to date. What the server refuses is shown in the panel's place. */
function panel(id: string, draw: () => Promise<void>): () => void {
  return coalesced(async () => {
    byId(id).setAttribute("aria-busy", "true");
    await draw().catch((error: unknown) => fill(byId(id), note(messageOf(error))));
    byId(id).removeAttribute("aria-busy");
  });
}

const refreshScores = panel("scores", async () => {
  if (start.corpus === null) fill(byId("scores"), note(NO_CORPUS));
  else drawScores(await ask<Scores>("scores", settings()), showLine);
});

const refreshSearch = panel("hits", async () => {
  const help = "Type any condition, such as `_ SCONJ` or `closes [dep = nsubj] and punct = none`.";
  if (start.corpus === null || !condition.value.trim()) fill(byId("hits"), note(start.corpus ? help : NO_CORPUS));
  else drawConcordance(await ask<Concordance>("search", { ...settings(), condition: condition.value }), showLine);
});

const refreshExamples = panel("examples", async () => {
  const asked = edits;
  const examples = await ask<Example[]>("examples", { buffers: compiled });
  if (asked === edits) editor.showExamples(examples);
  drawExamples(examples, (example) => {
    sentence.show(example.sentence);
    editor.reveal(example).catch(report);
  });
});

const refreshSnapshots = panel("snapshots", async () => {
  const accept = (changes: Snapshot[]): void => {
    ask("accept", { buffers: editor.buffers(), changes })
      .then(() => tell("Accepted."), report)
      .finally(refreshSnapshots);
  };
  drawSnapshots(await ask<Snapshot[]>("snapshots", { buffers: compiled }), (text) => sentence.show(text), accept);
});

let pause: number | undefined;

/** The sentence follows at once. The corpus waits for a pause in the typing, so that it never delays a check. */
function follow(): void {
  sentence.refresh();
  clearTimeout(pause);
  pause = window.setTimeout(() => {
    for (const refresh of [refreshScores, refreshExamples, refreshSnapshots, refreshSearch]) refresh();
  }, 120);
}

/** A large pack's lints are too slow for each keystroke. */
const lint = coalesced(async () => {
  const asked = edits;
  await new Promise((resume) => setTimeout(resume, 600));
  if (asked !== edits) return;
  const checked = await ask<Checked>("lint", { buffers: editor.buffers() });
  if (asked === edits) editor.showChecked(checked);
});

const check = coalesced(async () => {
  const [asked, buffers] = [edits, editor.buffers()];
  const checked = await ask<Checked>("check", { buffers });
  if (asked !== edits) return;
  editor.showChecked(checked);
  if (!checked.linted) lint();
  byId("stale").hidden = checked.compiles;
  if (checked.compiles) compiled = buffers;
  if (checked.compiles || editor.isEmpty()) follow();
  if (editor.isEmpty() && checked.files[0]) await editor.open(checked.files[0].file);
});

const editor = new Editor(() => {
  edits += 1;
  check();
});
const sentence = new SentenceView({ start, editor, settings, onSelect: () => showTab("why"), onCorpusChange: follow });

document.title = `${start.name} · rulec studio`;
byId("pack").textContent = [start.name, start.corpus].filter(Boolean).join("  ·  ");
rulesOnly.checked = rulesOnly.disabled = !start.model;
rulesOnly.addEventListener("change", follow);
rate.addEventListener("input", () => {
  byId("rate-value").textContent = `${speakingRate().toFixed(2)}×`;
  follow();
});
condition.addEventListener("input", refreshSearch);
setUpChrome({ save: () => editor.save(), focusEditor: () => editor.focus() });
check();
