// The sentence under study: its breaks, the reasons for one, the user's corrections, and its sound.

import { drawSentence, focusJuncture } from "./diagram.js";
import { byId, fill, note } from "./dom.js";
import type { Editor } from "./editor.js";
import { ask, coalesced, loadSound, messageOf, report, tell } from "./server.js";
import type { Edit, Level, Line, Phrased, Start, Why } from "./types.js";
import { drawWhy } from "./why.js";

export interface Surroundings {
  start: Start;
  editor: Editor;
  /** The rules and options to phrase with. */
  settings(): object;
  onSelect(): void;
  onCorpusChange(): void;
}

export class SentenceView {
  private readonly input = byId<HTMLInputElement>("text");
  private readonly around: Surroundings;
  private readonly corrections = new Map<number, Level>();
  private phrased: Phrased = { words: [], junctures: [], levels: [] };
  private why: Why | null = null;
  private selected: number | null = null;
  /** Its number in the corpus, if it comes from there. */
  private utterance: number | null = null;

  readonly refresh = coalesced(async () => {
    try {
      const request = this.request();
      this.phrased = await ask<Phrased>("sentence", request);
      const juncture = this.selected;
      this.draw();
      const exists = juncture !== null && this.phrased.junctures[juncture];
      this.why = exists ? await ask<Why>("why", { ...request, juncture }) : null;
      if (juncture === this.selected) this.drawWhy();
    } catch (error) {
      fill(byId("diagram"), note(messageOf(error)));
    }
  });

  constructor(around: Surroundings) {
    this.around = around;
    this.input.lang = byId("diagram").lang = around.start.language;
    this.input.value ||= around.start.sample;
    this.input.addEventListener("input", () => this.show(this.input.value));
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      this.select(this.selected ?? 0);
      focusJuncture();
    });
    for (const [id, breaks] of [["play", true] as const, ["play-plain", false] as const]) {
      const button = byId<HTMLButtonElement>(id);
      button.disabled = !around.start.speaks;
      if (button.disabled) button.title = "Install eSpeak NG to listen";
      button.addEventListener("click", () => this.speak(breaks).catch(report));
    }
    this.drawWhy();
  }

  show(text: string, line?: Line): void {
    if (this.input.value !== text) this.input.value = text;
    this.utterance = line?.utterance ?? null;
    this.selected = line?.juncture ?? null;
    this.corrections.clear();
    this.refresh();
  }

  private request(): object {
    const { utterance, input } = this;
    return { ...this.around.settings(), text: input.value, utterance, corrections: [...this.corrections] };
  }

  private select(juncture: number): void {
    this.selected = juncture;
    this.around.onSelect();
    this.draw();
    this.refresh();
  }

  private correct(index: number, level: Level): void {
    const juncture = this.phrased.junctures[index];
    if (!juncture) return;
    if (level === juncture.level && level === (juncture.gold ?? level)) this.corrections.delete(index);
    else this.corrections.set(index, level);
    this.select(index);
  }

  private draw(): void {
    const { phrased, selected, corrections } = this;
    drawSentence({ phrased, selected, corrections, select: this.select.bind(this), correct: this.correct.bind(this) });
  }

  private drawWhy(): void {
    const { phrased, selected, why } = this;
    if (selected === null || !why) {
      fill(byId("why"), note("Click the gap after a word to see why there is a break there, or why not."));
      return;
    }
    drawWhy({
      phrased,
      selected,
      why,
      correction: this.corrections.get(selected),
      start: this.around.start,
      correct: (level) => this.correct(selected, level),
      reveal: (place) => this.around.editor.reveal(place).catch(report),
      keepExample: (rule, applies) => this.keepExample(rule, applies).catch(report),
      keepLine: () => this.keepLine().catch(report),
    });
  }

  private async keepExample(rule: string, applies: boolean): Promise<void> {
    const { editor } = this.around;
    const request = { ...this.request(), buffers: editor.buffers(), juncture: this.selected, rule, applies };
    const edit = await ask<Edit>("example", request);
    await editor.apply([edit]);
    await editor.reveal(edit);
    tell(`Added an example to \`${rule}\`. Save to keep it.`);
  }

  private async keepLine(): Promise<void> {
    this.utterance = await ask<number | null>("keep", this.request());
    tell(`Kept in ${this.around.start.keep}.`);
    this.around.onCorpusChange();
    this.refresh();
  }

  private async speak(breaks: boolean): Promise<void> {
    const player = byId<HTMLAudioElement>("player");
    await loadSound(player, "speak", { ...this.request(), breaks });
    await player.play();
  }
}
