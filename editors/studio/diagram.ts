// The sentence as a row of words, with arcs above it and a button at each juncture.

import { byId, fill, h, percent, svg } from "./dom.js";
import { type Juncture, LEVELS, type Level, type Phrased } from "./types.js";

export interface Drawing {
  phrased: Phrased;
  selected: number | null;
  corrections: Map<number, Level>;
  select(juncture: number): void;
  correct(juncture: number, level: Level): void;
}

/** The height that all the arcs share, and the most that one takes above those under it, in pixels. */
const [ARCS, STEP] = [96, 19];

/** A break's bars. */
export function mark(level: Level): HTMLElement {
  return h("span", { class: `mark ${level}`, role: "img", "aria-label": level, title: level });
}

export function drawSentence(drawing: Drawing): void {
  const { words, junctures } = drawing.phrased;
  const row = h("div", { class: "words" });
  const forms: HTMLElement[] = [];
  let pieces: HTMLElement[] = [];
  junctures.forEach((juncture, index) => {
    pieces.push(h("span", {}, juncture.text));
    const button = junctureButton(drawing, juncture, index);
    const word = words[juncture.word];
    if (juncture.inside || !word) {
      pieces.push(button);
      return;
    }
    const form = h("div", { class: "form" }, ...pieces);
    const tag = h("div", { class: "tag fine" }, word.tag === word.upos ? "" : word.tag);
    row.append(h("div", { class: "token" }, form, h("div", { class: "tag" }, word.upos), tag), button);
    forms.push(form);
    pieces = [];
  });
  const diagram = byId("diagram");
  const scrolled = diagram.scrollLeft;
  fill(diagram, words.length > 0 && row);
  drawArcs(drawing, row, forms);
  diagram.scrollLeft = scrolled;
  const [frame, gap] = [diagram, row.querySelector('[aria-pressed="true"]')].map((it) => it?.getBoundingClientRect());
  if (frame && gap && (gap.left < frame.left || gap.right > frame.right)) {
    diagram.scrollLeft += gap.left - frame.left - frame.width / 2;
  }
}

function junctureButton(drawing: Drawing, juncture: Juncture, index: number): HTMLElement {
  const { junctures, levels } = drawing.phrased;
  const level = drawing.corrections.get(index) ?? juncture.level;
  const chance = juncture.odds[LEVELS.indexOf("minor")] ?? 0;
  const isBreak = LEVELS.indexOf(level) >= 2;
  const toggled = isBreak ? "none" : (levels.find((known) => LEVELS.indexOf(known) >= 2) ?? "minor");
  const tone = drawing.corrections.has(index) ? undefined : juncture.label.split(".")[1];
  const button = h(
    "button",
    {
      class: `juncture${juncture.inside ? " inside" : ""}${drawing.corrections.has(index) ? " corrected" : ""}`,
      "data-key": `juncture ${index}`,
      "data-level": level,
      "aria-label": `After ${juncture.text}: ${level}, ${percent(chance)} chance of a break`,
      "aria-pressed": String(index === drawing.selected),
      tabindex: index === (drawing.selected ?? 0) ? 0 : -1,
      title: juncture.rule ? `${juncture.label}: ${juncture.rule}` : juncture.label,
      click: (event) => (event.shiftKey ? drawing.correct(index, toggled) : drawing.select(index)),
    },
    h("span", { class: "bars" }, mark(level), tone && h("sup", {}, tone)),
    h("span", { class: "odds" }, chance >= 0.05 ? percent(chance) : ""),
    juncture.gold && juncture.gold !== "none" && h("span", { class: "gold", title: `The corpus has ${juncture.gold}` }),
  );
  button.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const moves: Record<string, number> = {
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: junctures.length - 1,
    };
    const [next, typed] = [moves[event.key], LEVELS[Number.parseInt(event.key, 10)]];
    if (next !== undefined && junctures[next]) {
      drawing.select(next);
      focusJuncture();
    } else if (typed) drawing.correct(index, typed);
    else return;
    event.preventDefault();
  });
  return button;
}

export function focusJuncture(): void {
  byId("diagram").querySelector<HTMLElement>('.juncture[tabindex="0"]')?.focus();
}

function drawArcs({ phrased, selected }: Drawing, row: HTMLElement, forms: HTMLElement[]): void {
  const left = row.getBoundingClientRect().left;
  const centres = forms.map((form) => form.getBoundingClientRect()).map((box) => box.left - left + box.width / 2);
  const arcs = phrased.words.flatMap(({ head, dep }, word) =>
    head === null ? [] : [{ word, head, dep, from: Math.min(word, head), to: Math.max(word, head), tier: 1 }],
  );
  if (arcs.length === 0) return;
  arcs.sort((a, b) => a.to - a.from - (b.to - b.from));
  arcs.forEach((arc, index) => {
    const under = arcs.slice(0, index).filter((other) => other.from < arc.to && other.to > arc.from);
    arc.tier += Math.max(0, ...under.map((other) => other.tier));
  });
  const tiers = Math.max(...arcs.map((arc) => arc.tier));
  const step = Math.max(13, Math.min(STEP, ARCS / tiers));
  const base = Math.max(ARCS, tiers * step) + 14;
  const picture = svg("svg", { class: "arcs", width: row.scrollWidth, height: base, "aria-hidden": "true" });
  const chosen = phrased.junctures[selected ?? -1];
  const labels = arcs.map(({ word, head, dep, from, to, tier }) => {
    const way = Math.sign(word - head);
    const [start, end] = [(centres[head] ?? 0) + way * 6, centres[word] ?? 0];
    const [top, bend] = [base - 5 - tier * step, way * 8];
    const crosses = chosen && !chosen.inside && from <= chosen.word && chosen.word < to ? "crosses" : "";
    const line = `M${start} ${base}V${top + 8}q0 -8 ${bend} -8H${end - bend}q${bend} 0 ${bend} 8V${base}`;
    picture.append(svg("path", { class: crosses, d: `${line}m-3 -5l3 5l3 -5` }));
    return svg("text", { class: crosses, x: (start + end) / 2, y: top + 3 }, dep);
  });
  picture.append(...labels);
  row.style.paddingTop = `${base}px`;
  row.append(picture);
}
